#pragma once

#include "core/objects/object.h"

namespace Pilothouse::Seeds {

inline const GroupKind seedKind{u"kubermatic.k8c.io"_s, u"Seed"_s};

/// The one condition that this controller writes.
inline const QString kubeconfigValid = u"KubeconfigValid"_s;
/// Written by the KKP operator, never by us.
inline const QString resourcesReconciled = u"ResourcesReconciled"_s;

enum class Phase { None, Healthy, Unhealthy, Invalid, Terminating, Paused };

QString phaseName(Phase phase);

struct SeedStatus
{
    Phase phase = Phase::None;
    std::optional<int> clusters;
    QString kubermaticVersion;
    QString clusterVersion;
    QList<Condition> conditions;
    QDateTime heartbeat; ///< Of KubeconfigValid.
};

struct Seed : Object
{
    Seed(const GroupKind &type, const QJsonObject &json);

    ObjectId kubeconfigSecret;
    QString kubeconfigKey;
    bool paused = false;
    QStringList finalizers;
    QString location;
    qsizetype datacenters = 0;
    SeedStatus status;
};

struct Settings
{
    QString kkpNamespace = u"kubermatic"_s;
    /// If empty, status.versions.kubermatic is left alone. KKP's installer reads it, so it is never our own version.
    QString kkpVersion = {};
};

} // namespace Pilothouse::Seeds
