#include "controllers/kmssecrets/crypto/mnemonic.h"

#include "core/base/files.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

#include <array>

namespace Pilothouse::Kms {
namespace {

constexpr int bitsPerWord = 11;

const QByteArrayList &words()
{
    static const QByteArrayList list = readFile(u":/bip39/english.txt"_s).value_or(QByteArray()).trimmed().split('\n');
    return list;
}

} // namespace

QByteArray mnemonicOf(const QByteArray &entropy)
{
    const QByteArray checked = entropy + QCryptographicHash::hash(entropy, QCryptographicHash::Sha256);
    QByteArrayList phrase;
    for (qsizetype word = 0; word < entropy.size() * 3 / 4; ++word) {
        int index = 0;
        for (qsizetype bit = word * bitsPerWord; bit < (word + 1) * bitsPerWord; ++bit)
            index = (index << 1) | ((checked[bit / 8] >> (7 - (bit % 8))) & 1);
        phrase.append(words().at(index));
    }
    return phrase.join(' ');
}

QByteArray newMnemonic()
{
    std::array<quint32, 8> entropy{};
    QRandomGenerator::system()->generate(entropy.begin(), entropy.end());
    return mnemonicOf(QByteArray(reinterpret_cast<const char *>(entropy.data()), sizeof entropy));
}

Result<> checkMnemonic(const QByteArray &phrase)
{
    const QByteArrayList given = phrase.simplified().split(' ');
    if (given.size() < 12 || given.size() > 24 || given.size() % 3 != 0)
        return failure(Error::Kind::BadInput, u"it does not have 12, 15, 18, 21 or 24 words"_s);
    QByteArray entropy(given.size() * 4 / 3, '\0');
    for (qsizetype word = 0; word < given.size(); ++word) {
        const qsizetype index = words().indexOf(given[word]);
        if (index < 0)
            return failure(Error::Kind::BadInput, u"word %1 is not in the BIP-39 list"_s.arg(word + 1));
        for (int place = 0; place < bitsPerWord; ++place) {
            const qsizetype bit = (word * bitsPerWord) + place;
            if (bit / 8 < entropy.size() && (index >> (bitsPerWord - 1 - place)) & 1)
                entropy[bit / 8] = static_cast<char>(entropy[bit / 8] | (0x80 >> (bit % 8)));
        }
    }
    if (mnemonicOf(entropy) != given.join(' '))
        return failure(Error::Kind::BadInput, u"its checksum is wrong"_s);
    return {};
}

} // namespace Pilothouse::Kms
