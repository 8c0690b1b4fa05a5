#include "controllers/kmssecrets/crypto/nodeid.h"

#include "controllers/kmssecrets/crypto/mnemonic.h"
#include "controllers/kmssecrets/crypto/openssl.h"

#include <QMessageAuthenticationCode>
#include <QPasswordDigestor>
#include <QRegularExpression>
#include <QtEndian>

#include <openssl/bn.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>

#include <array>

namespace Pilothouse::Kms {
namespace {

constexpr int keyLength = 32;
constexpr int publicKeyLength = 1952;
constexpr quint32 hardened = 0x80000000;
const QByteArray domain = "lux-svc-mldsa-v1";

using Number = Owned<BIGNUM, BN_clear_free>;

Number numberOf(const QByteArray &bytes)
{
    return Number(BN_bin2bn(bytesOf(bytes), static_cast<int>(bytes.size()), nullptr));
}

QByteArray sha256(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256);
}

QByteArray bigEndian(quint32 value)
{
    QByteArray bytes(sizeof value, '\0');
    qToBigEndian(value, bytes.data());
    return bytes;
}

/// Each piece is preceded by its length in bits, in as few bytes as that takes, and those by their number.
QByteArray shake(const QByteArrayList &pieces, qsizetype length)
{
    QByteArray input;
    for (const QByteArray &piece : pieces) {
        QByteArray bits = bigEndian(piece.size() * 8);
        while (bits.size() > 1 && bits.front() == '\0')
            bits.removeFirst();
        input += char(bits.size()) + bits + piece;
    }
    QByteArray digest(length, '\0');
    const Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    EVP_DigestInit(context.get(), EVP_shake256());
    EVP_DigestUpdate(context.get(), input.constData(), input.size());
    EVP_DigestFinalXOF(context.get(), roomIn(digest), length);
    return digest;
}

/// BIP-32's m/44'/9000'/index'/0'/0'. Every step is hardened, so no point of the curve is needed, only its order.
QByteArray serviceKey(const QByteArray &phrase, const QByteArray &path)
{
    const auto hmac = [](const QByteArray &key, const QByteArray &message) {
        return QMessageAuthenticationCode::hash(message, key, QCryptographicHash::Sha512);
    };
    const Number order =
        numberOf(QByteArray::fromHex("FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141"));
    const Owned<BN_CTX, BN_CTX_free> scratch(BN_CTX_new());
    QByteArray extended = hmac(
        "Bitcoin seed", QPasswordDigestor::deriveKeyPbkdf2(QCryptographicHash::Sha512, phrase, "mnemonic", 2048, 64));
    QByteArray key = extended.first(keyLength);
    for (const quint32 index : {44U, 9000U, qFromBigEndian<quint32>(sha256(path).constData()), 0U, 0U}) {
        extended = hmac(extended.last(keyLength), '\0' + key + bigEndian(index | hardened));
        const Number sum = numberOf(key);
        BN_mod_add(sum.get(), sum.get(), numberOf(extended.first(keyLength)).get(), order.get(), scratch.get());
        BN_bn2binpad(sum.get(), roomIn(key), keyLength);
    }
    return key;
}

/// HKDF with SHA3-256 and no salt. One block is all that is wanted.
QByteArray expanded(const QByteArray &secret)
{
    const QByteArray extracted =
        QMessageAuthenticationCode::hash(secret, QByteArray(keyLength, '\0'), QCryptographicHash::Sha3_256);
    return QMessageAuthenticationCode::hash(domain + '\x01', extracted, QCryptographicHash::Sha3_256);
}

Result<QByteArray> publicKeyFrom(QByteArray seed)
{
    const std::array parameters{
        OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, seed.data(), seed.size()),
        OSSL_PARAM_construct_end()};
    const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new_from_name(nullptr, "ML-DSA-65", nullptr));
    EVP_PKEY *made = nullptr;
    if (context && EVP_PKEY_keygen_init(context.get()) > 0
        && EVP_PKEY_CTX_set_params(context.get(), parameters.data()) > 0)
        EVP_PKEY_generate(context.get(), &made);
    const Owned<EVP_PKEY, EVP_PKEY_free> key(made);
    QByteArray bytes(publicKeyLength, '\0');
    size_t length = bytes.size();
    if (!key || EVP_PKEY_get_raw_public_key(key.get(), roomIn(bytes), &length) <= 0)
        return failure(Error::Kind::NotInstalled, u"this OpenSSL has no ML-DSA-65"_s);
    return bytes;
}

QString base58(const QByteArray &bytes)
{
    const QString alphabet = u"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"_s;
    QString text;
    for (const Number rest = numberOf(bytes); !BN_is_zero(rest.get());)
        text.prepend(alphabet.at(static_cast<qsizetype>(BN_div_word(rest.get(), alphabet.size()))));
    for (qsizetype i = 0; i < bytes.size() && bytes[i] == '\0'; ++i)
        text.prepend(alphabet.front());
    return text;
}

} // namespace

QString canonicalPath(QString servicePath)
{
    static const QRegularExpression spaces(uR"([ \t\r\n])"_s);
    static const QRegularExpression outerSlashes(uR"(\A/+|/+\z)"_s);
    return servicePath.remove(spaces).remove(outerSlashes);
}

Result<QString> deriveNodeId(const QByteArray &phrase, const QString &servicePath)
{
    const QByteArray path = canonicalPath(servicePath).toUtf8();
    if (path.isEmpty())
        return malformed(u"the service path is empty"_s);
    return checkMnemonic(phrase)
        .and_then([&] { return publicKeyFrom(expanded(shake({domain, serviceKey(phrase, path), path}, keyLength))); })
        .transform([](const QByteArray &publicKey) -> QString {
            constexpr int idLength = 20;
            const QByteArray id = shake({"NODE_ID_V1", sha256("lux-service-identity"), "\x42", publicKey}, idLength);
            return u"NodeID-"_s + base58(id + sha256(id).last(4));
        });
}

} // namespace Pilothouse::Kms
