#pragma once

#include "controllers/kmssecrets/targets.h"
#include "controllers/kmssecrets/workload.h"
#include "core/runtime/controller.h"

namespace Pilothouse::Kms {

/// All that one pass has gathered.
struct Gathered
{
    KmsSecret resource;
    Settings settings;
    QString context;
    Identity identity;
    Fetch fetch;
    QDateTime fetchedAt;
    LiveTargets targets = {};
    Result<QList<WorkloadPtr>> consumers = {};
    std::optional<Stop> clash = {}; ///< Another KMSSecret has a prior claim to a target.
    std::optional<Stop> refusedWrite = {}; ///< Since the fetch. It is not tried again before the next.
};

// All of these are pure.

Decision decide(const Gathered &gathered);
/// The row as the cluster's own conditions have it, with no plan. Without \a unapprovedHost it only awaits a check.
Decision describeUnchecked(const KmsSecret &resource, const std::optional<QUrl> &unapprovedHost);
/// It needs nothing from KMS.
Decision decideDeletion(const KmsSecret &resource);

QStringList columns();

} // namespace Pilothouse::Kms
