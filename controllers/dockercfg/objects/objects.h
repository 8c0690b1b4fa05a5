#pragma once

#include "controllers/dockercfg/objects/payload.h"
#include "core/objects/object.h"

#include <QSet>

namespace Pilothouse::Dockercfg {

inline const QString tokenType = u"kubernetes.io/service-account-token"_s;
inline const QString pullType = u"kubernetes.io/dockercfg"_s;
inline const QString payloadKey = u".dockercfg"_s;
inline const QString creator = u"openshift.io/create-dockercfg-secrets"_s;

namespace Annotation {
inline const QString pendingToken = u"openshift.io/create-dockercfg-secrets.pending-token"_s;
inline const QString accountName = u"kubernetes.io/service-account.name"_s;
inline const QString accountUid = u"kubernetes.io/service-account.uid"_s;
inline const QString createdBy = u"kubernetes.io/created-by"_s;
inline const QString tokenName = u"openshift.io/token-secret.name"_s;
inline const QString tokenValue = u"openshift.io/token-secret.value"_s;
} // namespace Annotation

/// The decoded value under \a key of a Secret's data.
QByteArray dataOf(const QJsonObject &secret, const QString &key);

struct Annotated : Object
{
    Annotated(const GroupKind &type, const QJsonObject &json);

    bool hasOpenShiftMark; ///< OpenShift 4.16 or later has written to it.
    QStringList finalizers;
};

struct Account : Annotated
{
    Account(const GroupKind &type, const QJsonObject &json);

    /// The names in either list that have this account's prefix, sorted.
    [[nodiscard]] QStringList links() const;

    QStringList secrets;
    QStringList imagePullSecrets;
    QString pendingToken;
    QString boundSecret;
    QJsonObject stored; ///< An update replaces the whole object, fields that we do not know included.
};

/// The account that a Secret's annotations name. Anyone may have written them.
struct Claim
{
    [[nodiscard]] bool isWhole() const { return !name.isEmpty() && !uid.isEmpty(); }
    bool operator==(const Claim &) const = default;

    QString name;
    QString uid;
};

// The two kinds of Secret keep digests, so that no store holds a credential.

struct TokenSecret : Annotated
{
    TokenSecret(const GroupKind &type, const QJsonObject &json);

    [[nodiscard]] bool isFilled() const { return !digest.isEmpty(); }
    [[nodiscard]] bool wasMadeFor(const Claim &claim) const { return isManaged && claim.isWhole() && account == claim; }

    bool isManaged;
    Claim account;
    QByteArray digest;
    QString invalidSince;
};

struct PullSecret : Annotated
{
    PullSecret(const GroupKind &type, const QJsonObject &json);

    /// Whether its payload or its annotation has a password other than \a token.
    [[nodiscard]] bool differsFrom(const TokenSecret &token) const;

    bool isManaged; ///< Otherwise it is a user's own, or bound.
    bool isBound; ///< Of OpenShift 4.16 or later: a token that expires, and no token Secret.
    Claim account;
    QString tokenName;
    QString controllerUid;
    bool isReadable = false;
    QStringList urls;
    QSet<QByteArray> digests;
    std::optional<Lifetime> lifetime;
};

using AccountPtr = std::shared_ptr<const Account>;
using TokenPtr = std::shared_ptr<const TokenSecret>;
using PullPtr = std::shared_ptr<const PullSecret>;

} // namespace Pilothouse::Dockercfg
