#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

/// Why a pass stopped, and at which of its steps.
struct Stop
{
    enum class Step { Spec, Host, Identity, Authority, Login, Fetch, Templates, Targets, Redeploy };

    /// Only a fault in the cluster is recorded in the conditions. The operator may well not meet the others.
    enum class Cause {
        Cluster,
        Network, ///< The way from this machine to KMS.
        Console, ///< Our rights, our settings, or something that we do not support.
    };

    static Stop by(Step step, const Error &error, const QString &lead = {});

    [[nodiscard]] QString stepName() const;
    [[nodiscard]] bool isRecorded() const { return cause == Cause::Cluster; }

    Step step;
    QString message;
    Cause cause = Cause::Cluster;
};

} // namespace Pilothouse::Kms
