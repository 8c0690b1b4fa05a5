#pragma once

#include "core/objects/object.h"

#include <QSet>

namespace Pilothouse {

/// Pods, and the kinds that make them.
QList<GroupKind> consumerKinds();
/// Whether a pod's spec can name an object of that kind.
bool isConsumable(const GroupKind &type);

/// A pod, or a workload with its pod template: what it uses, and why it is not ready. Any other object uses nothing.
struct Consumer : Object
{
    Consumer(const GroupKind &type, const QJsonObject &json);

    QSet<ObjectId> used;
    QList<ObjectId> awaited; ///< The Secrets and ConfigMaps that a pod needs for the step at which it is stuck.
    QString selector; ///< Of a workload's pods.
    QStringList containers;
    QList<ObjectId> makers;
    QString trouble; ///< In the words of kubelet, or of its own conditions. Empty if they tell of none.
};

using ConsumerPtr = std::shared_ptr<const Consumer>;

} // namespace Pilothouse
