#pragma once

#include "core/objects/object.h"
#include "core/runtime/running/counterpart.h"

#include <QSet>

namespace Pilothouse::Kms {

/// Those that can be restarted, and then CronJob.
QList<GroupKind> workloadKinds();

/// The annotation that holds the version of \a secret which a workload was last started with.
QString markerFor(const QString &secret);

/// Something that makes pods, as far as it bears on Secrets.
struct Workload : Object
{
    Workload(const GroupKind &type, const QJsonObject &json);

    [[nodiscard]] QString title() const { return id.type.kind + u' ' + id.name; }
    [[nodiscard]] bool hasVersion(const QString &secret, const QString &version) const;

    bool isCronJob = false;
    bool hasOptedIn = false;
    QSet<ObjectId> consumed; ///< Secrets and ConfigMaps. Pull secrets do not count.
    QJsonObject ownMarkers;
    QJsonObject podMarkers;
    QString hold; ///< Why a change to its template replaces no pod, or not all; empty if it does.
    QString rollout; ///< How far one has got, such as "1 of 3 updated"; empty if there is none.
    Presence asOperator; ///< What it tells of the KMS operator: Absent for any other workload.
};

using WorkloadPtr = std::shared_ptr<const Workload>;

} // namespace Pilothouse::Kms
