#pragma once

#include "app/cli/terminal.h"
#include "app/invocation.h"

#include <QJsonObject>

namespace Pilothouse {

/// Starts \a reconciler and waits for its list. An error if that cannot be had, or leaves out \a namespaceName.
Task<Result<>> load(Reconciler &reconciler, QString namespaceName, StopToken stop);

/// The rows that the invocation is about, decided: the one that it names, or all in its namespace.
Task<Result<QList<Decision>>> selectedRows(Reconciler &reconciler, Invocation invocation, StopToken stop);

/// The node of \a kind that \a path names. A bare name is looked for in \a namespaceName, or else everywhere.
Result<ObjectId> findNode(const QList<Node> &nodes, const QString &kind, const QString &path,
                          const QString &namespaceName, const QString &listingCommand);

Exit exitFor(const QList<Decision> &rows);

/// The members that every row has in JSON output.
QJsonObject rowJson(const Node &row);

} // namespace Pilothouse
