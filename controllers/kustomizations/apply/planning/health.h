#pragma once

#include "controllers/kustomizations/apply/cluster/spec.h"

namespace Pilothouse::Flux {

struct Health
{
    enum class Kind {
        Current,
        InProgress,
        Failed,
        Unknown, ///< We cannot evaluate its check.
    };

    Kind kind = Kind::Current;
    QString why = {};
};

/// Flux's verdict on one object, which is empty if it does not exist. Pure.
Health healthOf(const QJsonObject &object, const QList<HealthRule> &rules, const QDateTime &now);

/// Why Flux would refuse these rules before it applies anything; empty if it would not.
QString faultIn(const QList<HealthRule> &rules);

} // namespace Pilothouse::Flux
