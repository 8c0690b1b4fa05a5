#include "controllers/kmssecrets/objects/values.h"

#include "core/base/text.h"
#include "core/gotemplate/functions.h"

#include <QRegularExpression>
#include <QSet>

namespace Pilothouse::Kms {
namespace {

const QString encodedSuffix = u".b64"_s;

QString outputNameOf(const QString &key)
{
    return key.endsWith(encodedSuffix) ? key.chopped(encodedSuffix.size()) : key;
}

Result<> checkText(const QString &field, const QString &text, qsizetype least, qsizetype most)
{
    const QByteArray bytes = text.toUtf8();
    const QStringList segments = text.split(u'/');
    if (bytes.size() < least || bytes.size() > most)
        return failure(Error::Kind::BadInput, u"%1 must have %2 to %3 bytes."_s.arg(field).arg(least).arg(most));
    if (hasForbiddenByte(bytes) || segments.contains(u".") || segments.contains(u".."))
        return failure(Error::Kind::BadInput, u"%1 holds a control character, or a . or .. segment."_s.arg(field));
    return {};
}

/// The IEEE one. Qt has only CRC-16.
quint32 crc32(const QByteArray &bytes)
{
    quint32 crc = ~0U;
    for (const char byte : bytes) {
        crc ^= uchar(byte);
        for (int bit = 0; bit < 8; ++bit)
            crc = (crc >> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

} // namespace

bool hasForbiddenByte(const QByteArray &bytes)
{
    return std::ranges::any_of(bytes,
                               [](uchar byte) { return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r'; });
}

bool isDataKey(const QString &name)
{
    static const QRegularExpression form(uR"(\A(?!\.\.|\.\z)[-._a-zA-Z0-9]{1,253}\z)"_s);
    return name.contains(form);
}

Result<> checkScope(const KeyScope &scope)
{
    Result<> checked = checkText(u"projectSlug"_s, scope.project, 1, 64)
                           .and_then([&] { return checkText(u"envSlug"_s, scope.environment, 1, 64); })
                           .and_then([&] { return checkText(u"secretsPath"_s, scope.folder(), 0, 256); });
    if (checked && (scope.keys.isEmpty() || scope.keys.size() > 128))
        return failure(Error::Kind::BadInput, u"There must be 1 to 128 keys."_s);
    QSet<QString> names;
    for (qsizetype i = 0; checked && i < scope.keys.size(); ++i) {
        const QString name = outputNameOf(scope.keys[i]);
        const QString field = u"The key \"%1\""_s.arg(oneLine(scope.keys[i], 60));
        checked = checkText(field, scope.keys[i], 1, 128);
        if (checked && !isDataKey(name))
            return failure(Error::Kind::BadInput,
                           field + u" cannot name a Secret's data: use letters, digits, - . and _."_s);
        if (checked && names.contains(name))
            return failure(Error::Kind::BadInput, u"Two keys would both be written as %1."_s.arg(name));
        names.insert(name);
    }
    return checked;
}

Result<Values::value_type> valueOf(const QString &key, const QByteArray &fetched)
{
    if (hasForbiddenByte(fetched))
        return failure(Error::Kind::BadInput,
                       u"Its value holds a control character. Keep binary values as base64, under a .b64 key."_s);
    if (!key.endsWith(encodedSuffix))
        return std::pair(key, fetched);
    if (const std::optional<QByteArray> decoded = GoTemplate::fromBase64(fetched.trimmed()))
        return std::pair(outputNameOf(key), *decoded);
    return failure(Error::Kind::BadInput, u"Its value is not base64."_s);
}

QString versionOf(const Values &values, const QString &secretsPath)
{
    QByteArrayList entries;
    for (const auto &[name, value] : values)
        entries.append('{' + name.toUtf8() + ' ' + value + ' ' + secretsPath.toUtf8() + " shared }");
    const QByteArray text = '[' + entries.join(' ') + ']';
    return u"W/\"secrets-%1-%2\""_s.arg(text.size()).arg(QString::number(crc32(text), 16).toUpper(), 8, u'0');
}

} // namespace Pilothouse::Kms
