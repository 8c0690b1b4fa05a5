#pragma once

#include "app/cli/command.h"
#include "core/session/session.h"

namespace Pilothouse {

using ClusterWork = std::function<Task<Result<Exit>>(Session &, Invocation, StopToken)>;
using OfflineWork = std::function<Task<Result<Exit>>(Invocation, StopToken)>;

/// \a work gets the options of the context, and a session that is signed in and locked, with no controller started.
Job onCluster(ClusterWork work);
/// \a work gets the general options. No kubeconfig is read.
Job offline(OfflineWork work);

using ContextOutcomes = QMap<QString, Result<Exit>>;
/// Likewise on each context that is named, all at once. One whose server does not answer is soon given up.
Task<Result<ContextOutcomes>> onEachCluster(ClusterWork work, Invocation invocation, StopToken stop);
/// An error that names each context that has one.
Result<Exit> worstOf(const ContextOutcomes &outcomes);

} // namespace Pilothouse
