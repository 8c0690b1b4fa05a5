#pragma once

#include "core/kube/object.h"

#include <QSet>

namespace Pilothouse::Incidents {

inline const GroupKind podKind{{}, u"Pod"_s};
inline const GroupKind secretKind{{}, u"Secret"_s};
inline const GroupKind configMapKind{{}, u"ConfigMap"_s};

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

} // namespace Pilothouse::Incidents
