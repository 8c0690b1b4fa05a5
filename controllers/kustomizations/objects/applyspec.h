#pragma once

#include "core/base/clock.h"
#include "core/objects/object.h"

namespace Pilothouse::Flux {

/// One entry of healthCheckExprs.
struct HealthRule
{
    GroupKind type;
    QString inProgress;
    QString failed;
    QString current;
};

/// The part of a Kustomization that says how it is applied.
struct ApplySpec
{
    explicit ApplySpec(const QJsonValue &spec = {});

    Duration interval{};
    Duration retryInterval{};
    Duration timeout{};
    bool prunes = false;
    bool forces = false;
    bool ignoresFields = false;
    bool prunesOnDeletion = false; ///< When it is deleted.
    bool awaitsTheirEnd = false;

    bool checksEverything = false;
    QList<ObjectId> healthChecks;
    QList<HealthRule> healthRules;

    QString serviceAccount;
    QString kubeconfigSecret;
    QString kubeconfigKey;
    QString kubeconfigMap;
};

/// As Go writes one: "1h30m", "1.5s".
std::optional<Duration> parseGoDuration(const QString &text);
QString goDurationText(Duration duration);

} // namespace Pilothouse::Flux
