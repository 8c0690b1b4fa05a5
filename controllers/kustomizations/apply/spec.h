#pragma once

#include "controllers/kustomizations/build/options.h"

namespace Pilothouse::Flux {

inline const QString fluxManager = u"kustomize-controller"_s;

/// One entry of healthCheckExprs.
struct HealthRule
{
    GroupKind type;
    QString inProgress;
    QString failed;
    QString current;
};

/// A Kustomization's spec, as far as it bears on applying it.
struct ApplySpec
{
    explicit ApplySpec(const QJsonObject &kustomization = {});

    Duration interval{};
    Duration retryInterval{};
    Duration timeout{};
    bool prunes = false;
    bool forces = false;
    bool ignoresFields = false;
    bool takesItsObjectsAlong = false; ///< When it is deleted.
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

/// Whether the label or the annotation kustomize.toolkit.fluxcd.io/KEY has that value, in any case.
bool isMarked(const QJsonObject &object, const QString &key, const QString &value);

} // namespace Pilothouse::Flux
