#pragma once

#include "core/base/result.h"

#include <QMap>

namespace Pilothouse::Consul {

enum class Api {
    V1, ///< The catalog, which is all that Consul has spoken since 1.20.
    V2, ///< The resources of Consul 1.17 to 1.19.
};

/// Names a member of Settings.
enum class Setting {
    Allow,
    Deny,
    Partition,
    Namespaces,
    Destination,
    Mirroring,
    MirroringPrefix,
    Transparent,
    Probes,
    Metrics,
    ScrapePort,
    Collector,
    AuthMethod,
    DualStack,
};

/// What consul-k8s would be started with. These decide a pod's mapping.
struct Settings
{
    enum class Origin { Default, User, Injector };

    /// Why pods in that namespace are not handled; empty if they are.
    [[nodiscard]] QString objectionTo(const QString &namespaceName) const;
    [[nodiscard]] QString consulNamespaceFor(const QString &namespaceName) const;
    [[nodiscard]] QString consulPartition() const;
    [[nodiscard]] bool hasTenancy() const { return hasNamespaces || !partition.isEmpty(); }

    /// With the values of \a injector for all that the user has not given.
    [[nodiscard]] Settings completedBy(const Settings &injector) const;
    /// Those that nobody has given.
    [[nodiscard]] QList<Setting> defaulted() const;
    /// "the setting consul-metrics", or "consul-k8s's setting for metrics".
    [[nodiscard]] QString sourceOf(Setting setting) const;

    bool operator==(const Settings &) const = default;

    QStringList allowedNamespaces = {u"*"_s};
    QStringList deniedNamespaces = {};
    QString partition = {}; ///< Empty if partitions are off.
    bool hasNamespaces = false;
    QString destinationNamespace = u"default"_s;
    bool mirrorsNamespaces = false;
    QString mirroringPrefix = {};
    bool isTransparent = true;
    bool overwritesProbes = true;
    bool hasMetrics = false;
    int scrapePort = 20200;
    bool hasTelemetryCollector = false;
    QString authMethod = {}; ///< If it is empty, tokens are found only by their pod's UID.
    bool isDualStack = false;
    QMap<Setting, Origin> origins = {};
};

/// Our defaults, where they stand in for the settings of a consul-k8s that may be running.
struct Guesswork
{
    bool operator==(const Guesswork &) const = default;

    QList<Setting> settings = {};
    QString why = {}; ///< A sentence.
};

/// Its flag, after "--consul-".
QString nameOf(Setting setting);

} // namespace Pilothouse::Consul
