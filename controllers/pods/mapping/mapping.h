#pragma once

#include "controllers/pods/mesh/destinations.h"
#include "controllers/pods/mesh/entry.h"
#include "controllers/pods/mesh/proxy.h"

namespace Pilothouse::Consul {

/// A Service whose Endpoints list the pod.
struct Membership
{
    std::shared_ptr<const Endpoints> endpoints;
    std::shared_ptr<const Service> service; ///< Null if there is none of that name.
};

/// All that a pod's mapping depends on.
struct Inputs
{
    PodPtr pod;
    Settings settings;
    Server server;
    Result<NamespacePtr> home = {};
    std::shared_ptr<const ClusterNode> node = {}; ///< Null if it cannot be read.
    bool isNodeHidden = false; ///< Rather than absent.
    Result<QList<Membership>> memberships = {};
    bool wantsEntries = true; ///< A row with nothing to compare them to does without, which is most of the work.
};

/// What Consul should hold for one pod, in either API.
struct Mapping
{
    enum class Kind {
        Mapped,
        Outside, ///< Not in the mesh.
        Waiting, ///< Nothing is written or removed yet.
    };

    struct Summary
    {
        QString workload;
        QString identity;
        QStringList ports;
        bool isPassing = false;
        QStringList destinations;
        QString proxyMode;
    };

    Kind kind = Kind::Mapped;
    QString why = {}; ///< If it is not mapped.
    QList<Entry> entries = {}; ///< In the order of writing.
    QList<Error> faults = {};
    QStringList warnings = {};
    Summary summary = {};
};

/// Pure.
Mapping mapPod(const Inputs &inputs);

/// Which API the pod was injected for, if any.
std::optional<Api> injectedFor(const Pod &pod);

QString healthOutput(const Pod &pod, bool isPassing);

} // namespace Pilothouse::Consul
