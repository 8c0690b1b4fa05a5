#pragma once

#include "controllers/seeds/seed.h"
#include "core/base/async.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Seeds {

/// What was learned by using a Seed's kubeconfig.
struct Probe
{
    /// KubeconfigValid, without times. Or what kept this machine from finding out, which says nothing of the Seed.
    Result<Condition> kubeconfig;
    std::optional<QString> version = {}; ///< Empty if it could not be read; the stored value then stays.
    std::optional<int> clusters = {}; ///< Likewise.
    QDateTime time = {};
    bool lacksSecret = false;
};

/// Reads the kubeconfig from \a master and asks the seed cluster its three questions, all at once and within 10 s.
/// A seed that fails is a Probe like any other. Only trouble reaching the master is an error.
Task<Result<Probe>> probeSeed(Cluster &master, Clock &clock, Seed seed, StopToken stop);

} // namespace Pilothouse::Seeds
