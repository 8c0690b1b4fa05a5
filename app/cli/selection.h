#pragma once

#include "app/cli/jobs.h"

#include <QJsonObject>

namespace Pilothouse {

inline const Flag withSourceFlag{u"with-source"_s, {}, u"kustomizations: have Flux fetch the source first"_s};
inline const Flag rotateFlag{u"rotate"_s, {}, u"dockercfg: replace the account's token and pull Secret"_s};
inline const Flag resetFlag{u"reset"_s, {}, u"helmreleases: give one that has failed its retries back"_s};
inline const Flag forceFlag{u"force"_s, {}, u"helmreleases: have one that has failed upgraded once more"_s};

/// The rows that a command is about: one object of a controller, or all in a namespace.
struct Selection
{
    /// From the operands "CONTROLLER [NS/NAME]".
    static Result<Selection> read(const Arguments &arguments, const Invocation &invocation);

    QString controller;
    QString object = {}; ///< "NS/NAME" or "NAME"; empty for all.
    QString namespaceName = {}; ///< From -n.
    QString action = {}; ///< In place of the controller's usual reconcile.
    RowGroup group = {};
};

/// That the namespace in \a object, if it has one, is the one that -n names, if that names one.
Result<> checkNamespaceOf(const QString &object, const Invocation &invocation);

/// Starts \a reconciler and waits for its list. An error if that cannot be had, or leaves out \a namespaceName.
Task<Result<>> load(Session &session, Reconciler &reconciler, QString namespaceName, StopToken stop);

/// Starts the controller, and waits until those rows are decided.
Task<Result<QList<Decision>>> selectedRows(Session &session, Selection selection, StopToken stop);

/// The node of \a kind that \a path names. A bare name is looked for in \a namespaceName, or else everywhere.
Result<ObjectId> findNode(const QList<Node> &nodes, const QString &kind, const QString &path,
                          const QString &namespaceName, const QString &listingCommand);

Exit exitFor(const QList<Decision> &rows);

/// The members that every row has in JSON output.
QJsonObject rowJson(const Node &row);
/// What the first operand of status, plan and reconcile may be.
QStringList tableNames();

} // namespace Pilothouse
