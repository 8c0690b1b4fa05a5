#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "controllers/kmssecrets/objects/workload.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse::Kms {

/// What becomes of the workloads that use a resource's targets.
struct Redeploy
{
    /// \a changed are the targets whose data is about to change.
    static Redeploy plan(const KmsSecret &resource, const QString &version, const QSet<ObjectId> &changed,
                         const QList<WorkloadPtr> &consumers);

    QList<Step> steps; ///< One to a workload, however many of the Secrets it uses.
    qsizetype followers = 0; ///< Those that have opted in.
    QStringList restarting;
    QStringList leftBehind; ///< Each with why it keeps the old value.
    QStringList rollouts;
    std::optional<QString> fault;
};

} // namespace Pilothouse::Kms
