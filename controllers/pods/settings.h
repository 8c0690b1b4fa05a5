#pragma once

#include "core/base/result.h"

namespace Pilothouse::Consul {

enum class Api {
    V1, ///< The catalog, which is all that Consul has spoken since 1.20.
    V2, ///< The resources of Consul 1.17 to 1.19.
};

/// What consul-k8s would be started with. These decide a pod's mapping.
struct Settings
{
    /// Why pods in that namespace are not handled; empty if they are.
    [[nodiscard]] QString objectionTo(const QString &namespaceName) const;
    [[nodiscard]] QString consulNamespaceFor(const QString &namespaceName) const;
    [[nodiscard]] QString consulPartition() const;
    [[nodiscard]] bool hasTenancy() const { return hasNamespaces || !partition.isEmpty(); }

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
    QString authMethod = {}; ///< Empty turns the clean-up of tokens off.
};

} // namespace Pilothouse::Consul
