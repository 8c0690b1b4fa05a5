#pragma once

#include "core/objects/object.h"

#include <QJsonArray>

namespace Pilothouse {

/// A Secret, ConfigMap, claim or account that a pod's spec names.
struct PodReference
{
    ObjectId id;
    bool isOptional = false;
    bool isInEnvironment = false;
    bool isVolume = false;
};

/// Of a pod, or of a workload's template. Undefined for any other object.
QJsonValue podSpecOf(const GroupKind &type, const QJsonValue &spec);
/// Those that run first come last.
QJsonArray containersIn(const QJsonValue &podSpec);
QList<PodReference> referencesIn(const QJsonValue &podSpec, const QString &namespaceName);

} // namespace Pilothouse
