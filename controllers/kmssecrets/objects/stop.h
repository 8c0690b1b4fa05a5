#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

/// Why a pass stopped, and at which of its steps.
struct Stop
{
    enum class Step { Spec, Host, Identity, Authority, Login, Fetch, Templates, Targets, Redeploy };

    /// For a fault in the cluster.
    static Stop at(Step step, const QString &message) { return {step, {Error::Kind::Failed, message}}; }
    static Stop by(Step step, Error error, const QString &lead = {});

    [[nodiscard]] QString stepName() const;
    /// Whether the trouble is on the way from this machine to KMS.
    [[nodiscard]] bool isUnreachable() const;
    /// Only a fault in the cluster goes into the conditions. The operator may well not meet one of our network, our
    /// rights or our settings.
    [[nodiscard]] bool isRecorded() const;

    Step step;
    Error error;
};

} // namespace Pilothouse::Kms
