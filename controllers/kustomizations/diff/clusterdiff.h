#pragma once

#include "controllers/kustomizations/status/analyse.h"
#include "controllers/kustomizations/survey/report.h"

namespace Pilothouse::Flux {

/// How one node of a checkout's graph differs from the cluster's.
struct Discrepancy
{
    enum class Kind { OnlyInCheckout, OnlyInCluster, Differs, FailsInCluster };

    Kind kind;
    QStringList details = {};
};

/// The two graphs laid over each other. Where both have a node, it is the checkout's.
struct Overlay
{
    static Overlay of(const Report &checkout, const Decisions &cluster);

    Graph graph;
    QHash<ObjectId, Discrepancy> discrepancies;
};

} // namespace Pilothouse::Flux
