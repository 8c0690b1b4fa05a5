#pragma once

#include "core/objects/object.h"

#include <QSet>

namespace Pilothouse {

/// Pods, and the kinds that make them.
QList<GroupKind> consumerKinds();
/// Whether a pod's spec can name an object of that kind.
bool isConsumable(const GroupKind &type);

/// A pod, or a workload with its pod template, and what it uses. Any other object uses nothing.
struct Consumer : Object
{
    Consumer(const GroupKind &type, const QJsonObject &json);

    QSet<ObjectId> used;
    QStringList containers;
};

} // namespace Pilothouse
