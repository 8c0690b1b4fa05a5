#pragma once

#include "core/runtime/running/controller.h"

namespace Pilothouse {

/// What the Status tab shows.
struct ObjectStatus
{
    struct Container
    {
        QString name;
        QString image;
        bool isReady = false;
        int restarts = 0;
        QString state;
        QString lastEnding; ///< Empty if it has never been restarted.
    };

    /// Of any kind: the plain fields of its status, its conditions, and a pod's containers.
    static ObjectStatus of(const QJsonObject &object);

    QList<Fact> facts = {};
    QList<Condition> conditions = {};
    QList<Container> containers = {};
};

} // namespace Pilothouse
