#include "controllers/dockercfg/objects/payload.h"

#include "core/base/result.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTimeZone>

namespace Pilothouse::Dockercfg {
namespace {

QByteArray jsonString(const QString &text)
{
    return QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact).sliced(1).chopped(1);
}

std::optional<Login> parseEntry(const QJsonValue &entry)
{
    if (!entry.isObject() && !entry.isNull())
        return std::nullopt;
    // Go matches the names of members in any letter case.
    QMap<QString, QJsonValue> members;
    for (const QString &key : entry.toObject().keys())
        members.insert(key.toLower(), entry[key]);
    for (const QString &name : {u"username"_s, u"password"_s, u"auth"_s}) {
        if (const QJsonValue member = members.value(name); !member.isString() && !member.isNull())
            return std::nullopt;
    }

    const QByteArray auth = members.value(u"auth"_s).toString().toUtf8();
    if (auth.isEmpty())
        return Login{members.value(u"username"_s).toString(), members.value(u"password"_s).toString()};
    const auto decoded = QByteArray::fromBase64Encoding(auth, QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded || !decoded.decoded.contains(':'))
        return std::nullopt;
    const QString pair = QString::fromUtf8(*decoded);
    return Login{pair.section(u':', 0, 0), pair.section(u':', 1)};
}

} // namespace

Login loginWith(const QString &token)
{
    return {u"serviceaccount"_s, token};
}

QByteArray payloadFor(QStringList urls, const QString &token)
{
    // By hand, because QJsonObject would sort the members, and OpenShift writes them in this order.
    const Login login = loginWith(token);
    const QByteArray auth = (login.user + u':' + login.password).toUtf8().toBase64();
    const QByteArray entry = R"({"username":)" + jsonString(login.user) + R"(,"password":)" + jsonString(login.password)
                             + R"(,"email":"serviceaccount@example.org","auth":")" + auth + R"("})";
    urls.sort();
    QByteArrayList entries;
    for (const QString &url : std::as_const(urls))
        entries.append(jsonString(url) + ':' + entry);
    return '{' + entries.join(',') + '}';
}

std::optional<Logins> parsePayload(const QByteArray &payload)
{
    const QJsonDocument document = QJsonDocument::fromJson(payload);
    if (!document.isObject())
        return std::nullopt;
    Logins logins;
    for (const QString &url : document.object().keys()) {
        const std::optional<Login> login = parseEntry(document[url]);
        if (!login)
            return std::nullopt;
        logins.insert(url, *login);
    }
    return logins;
}

QStringList urlsIn(const QByteArray &payload)
{
    return QJsonDocument::fromJson(payload).object().keys();
}

std::optional<Lifetime> Lifetime::of(const QString &token)
{
    const QByteArray part = token.section(u'.', 1, 1).toLatin1();
    const QJsonDocument claims = QJsonDocument::fromJson(QByteArray::fromBase64(part, QByteArray::Base64UrlEncoding));
    const auto timeOf = [&claims](const QString &claim) {
        constexpr qint64 endOfYear9999 = 253402300799;
        const qint64 seconds = claims[claim].toInteger();
        return seconds > 0 && seconds <= endOfYear9999 ? QDateTime::fromSecsSinceEpoch(seconds, QTimeZone::UTC)
                                                       : QDateTime();
    };
    const Lifetime lifetime{timeOf(u"nbf"_s), timeOf(u"exp"_s)};
    return lifetime.notBefore.isValid() && lifetime.expiry.isValid() ? std::optional(lifetime) : std::nullopt;
}

QDateTime Lifetime::renewal() const
{
    return expiry.addMSecs(-notBefore.msecsTo(expiry) * 2 / 5);
}

} // namespace Pilothouse::Dockercfg
