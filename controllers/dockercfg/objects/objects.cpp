#include "controllers/dockercfg/objects/objects.h"

#include "controllers/dockercfg/objects/names.h"
#include "core/objects/fields.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace Pilothouse::Dockercfg {
namespace {

const QString openShiftMark = u"openshift.io/internal-registry-"_s;

QJsonValue annotationOf(const QJsonObject &json, const QString &key)
{
    return json[u"metadata"][u"annotations"][key];
}

QStringList namesIn(const QJsonValue &references)
{
    QStringList names;
    for (const QJsonValue reference : references.toArray())
        names.append(reference[u"name"].toString());
    return names;
}

Claim claimOf(const QJsonObject &json)
{
    return {annotationOf(json, Annotation::accountName).toString(),
            annotationOf(json, Annotation::accountUid).toString()};
}

QByteArray digestOf(const Login &login)
{
    return QCryptographicHash::hash((login.user + u':' + login.password).toUtf8(), QCryptographicHash::Sha256);
}

} // namespace

QByteArray dataOf(const QJsonObject &secret, const QString &key)
{
    return QByteArray::fromBase64(secret[u"data"][key].toString().toLatin1());
}

Annotated::Annotated(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , hasOpenShiftMark(std::ranges::any_of(json[u"metadata"][u"annotations"].toObject().keys(),
                                           [](const QString &key) { return key.startsWith(openShiftMark); }))
    , finalizers(json[u"metadata"][u"finalizers"].toVariant().toStringList())
{
}

Account::Account(const GroupKind &type, const QJsonObject &json)
    : Annotated(type, json)
    , secrets(namesIn(json[u"secrets"]))
    , imagePullSecrets(namesIn(json[u"imagePullSecrets"]))
    , pendingToken(annotationOf(json, Annotation::pendingToken).toString())
    , boundSecret(annotationOf(json, openShiftMark + u"pull-secret-ref"_s).toString())
    , stored(json)
{
    // The server keeps its own when an update has none.
    setField(stored, {u"metadata"_s, u"managedFields"_s}, QJsonValue::Undefined);
}

QStringList Account::links() const
{
    QStringList names = secrets + imagePullSecrets;
    names.removeIf([prefix = pullPrefix(id.name)](const QString &name) { return !name.startsWith(prefix); });
    names.sort();
    names.removeDuplicates();
    return names;
}

TokenSecret::TokenSecret(const GroupKind &type, const QJsonObject &json)
    : Annotated(type, json)
    , isManaged(annotationOf(json, Annotation::createdBy) == creator)
    , account(claimOf(json))
    , invalidSince(json[u"metadata"][u"labels"][u"kubernetes.io/legacy-token-invalid-since"].toString())
{
    if (const QByteArray token = dataOf(json, u"token"_s); !token.isEmpty())
        digest = digestOf(loginWith(QString::fromUtf8(token)));
}

PullSecret::PullSecret(const GroupKind &type, const QJsonObject &json)
    : Annotated(type, json)
    , isManaged(annotationOf(json, Annotation::tokenName).isString())
    , isBound(annotationOf(json, openShiftMark + u"auth-token.service-account"_s).isString())
    , account(claimOf(json))
    , tokenName(annotationOf(json, Annotation::tokenName).toString())
{
    for (const QJsonValue owner : json[u"metadata"][u"ownerReferences"].toArray()) {
        if (owner[u"controller"].toBool())
            controllerUid = owner[u"uid"].toString();
    }
    if (const QString token = annotationOf(json, Annotation::tokenValue).toString(); !token.isEmpty())
        digests.insert(digestOf(loginWith(token)));

    const QByteArray payload = dataOf(json, payloadKey);
    const std::optional<Logins> logins = parsePayload(payload);
    urls = logins ? logins->keys() : urlsIn(payload);
    if (!logins)
        return;
    isReadable = true;
    for (const Login &login : *logins)
        digests.insert(digestOf(login));
    if (isBound && !logins->isEmpty())
        lifetime = Lifetime::of(logins->first().password);
}

bool PullSecret::differsFrom(const TokenSecret &token) const
{
    return std::ranges::any_of(digests, [&token](const QByteArray &digest) { return digest != token.digest; });
}

} // namespace Pilothouse::Dockercfg
