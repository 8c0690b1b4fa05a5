#pragma once

#include "core/base/clock.h"
#include "core/objects/object.h"

#include <QJsonArray>

namespace Pilothouse::Kms {

// Later releases of the operator have moved to another group, and their keys with it.
inline const QString apiGroup = u"secrets.lux.network"_s;
inline const QString apiVersion = apiGroup + u"/v1"_s;
inline const QString keyPrefix = apiGroup + u'/';
inline const QString versionKey = keyPrefix + u"version"_s; ///< The annotation of a target that was written from KMS.
inline const QString finalizer = u"secrets.finalizers.lux.network"_s;

inline const GroupKind kmsSecretKind{apiGroup, u"KMSSecret"_s};

inline const QString tokenCondition = keyPrefix + u"LoadedKMSToken"_s;
inline const QString syncCondition = keyPrefix + u"ReadyToSyncSecrets"_s;
inline const QString redeployCondition = keyPrefix + u"AutoRedeployReady"_s;

/// Which values to fetch.
struct KeyScope
{
    /// The path as it goes into a URL.
    [[nodiscard]] QString folder() const;

    QString project;
    QString environment;
    QString path; ///< As written, which is how the version and the templates see it.
    QStringList keys;
};

/// A Secret or a ConfigMap to write.
struct Target
{
    ObjectId id;
    QString secretType = {};
    bool isOwned = false;
    bool includesAll = true;
    QMap<QString, QString> templates = {};
};

struct KmsSecret : Object
{
    KmsSecret(const GroupKind &type, const QJsonObject &json);

    QJsonObject labels;
    QJsonObject annotations; ///< Only those that a new target inherits.
    QJsonArray finalizers;

    QString host;
    Duration interval;
    ObjectId credentials;
    KeyScope scope;
    QList<Target> targets; ///< Secrets first.
    bool hasBothSecretFields = false;
    ObjectId authority; ///< The Secret with the CA; it has no name if there is none.
    QString authorityKey;
    QString servicePath;
    ObjectId mnemonic; ///< Its namespace may be empty.

    QList<Condition> conditions;
    QJsonArray storedConditions;
};

} // namespace Pilothouse::Kms
