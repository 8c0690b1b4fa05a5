#pragma once

#include "core/kube/watch/cluster.h"

namespace Pilothouse {

/// What a pod or a node is using, by the metrics API.
struct Usage : Object
{
    Usage(const GroupKind &type, const QJsonObject &json);

    /// The kind that has the usage of \a type, if the cluster serves one.
    static std::optional<GroupKind> kindFor(const GroupKind &type, const Discovery &discovery);

    qint64 millicores = 0;
    qint64 mebibytes = 0;
};

/// "250m" is 0.25, and "1Ki" 1024. What is no quantity is 0.
double quantityOf(const QString &text);

} // namespace Pilothouse
