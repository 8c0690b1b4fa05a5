#pragma once

#include "core/kube/watch/cluster.h"

#include <QVariant>

namespace Pilothouse {

/// An object as the server prints it for `kubectl get`. Ask for it with Query::asTable.
struct TableRow : Object
{
    /// \a json is a row of a list's table, or the table of one row that a watch sends.
    TableRow(const GroupKind &type, JsonView json);

    QVariantList cells; ///< Text or numbers, one for each of the kind's columns.
};

struct TableColumn
{
    /// None if the server prints no table of that kind.
    static Task<QList<TableColumn>> allOf(Cluster *cluster, ApiResource resource, QString namespaceName,
                                          StopToken stop);

    QString name;
    bool isWide = false; ///< kubectl shows it only with "-o wide".
};

} // namespace Pilothouse
