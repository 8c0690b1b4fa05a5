#pragma once

#include "core/base/async.h"
#include "core/kube/config/kubeconfig.h"
#include "core/kube/signin/credentials.h"

namespace Pilothouse {

struct ExecRun
{
    ExecConfig plugin;
    ClusterEntry cluster;
    bool hasTerminal = false;
    /// Receives the plugin's standard error as it arrives; device codes are shown there.
    std::function<void(const QString &)> onMessage;
};

/// Runs a kubeconfig's credential plugin, without a shell. Stopping kills it.
Task<Result<Credentials>> runExecPlugin(ExecRun run, StopToken stop);

} // namespace Pilothouse
