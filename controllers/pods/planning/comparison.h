#pragma once

#include "controllers/pods/planning/decide.h"

namespace Pilothouse::Consul {

/// One entry, field by field.
struct Comparison
{
    struct Field
    {
        QString path;
        QString source; ///< What in the pod, or in the settings, decided it.
        QJsonValue wanted = QJsonValue::Undefined;
        QJsonValue held = QJsonValue::Undefined;
    };

    ObjectId entry;
    bool isWanted = false;
    bool isUndecided = false; ///< A fault keeps us from knowing what it should be.
    bool isHeld = false;
    QList<Field> fields = {};
};

/// The wanted entries in order, and then those that are only held.
QList<Comparison> compare(const Gathered &gathered);

} // namespace Pilothouse::Consul
