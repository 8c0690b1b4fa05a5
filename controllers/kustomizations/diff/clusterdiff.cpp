#include "controllers/kustomizations/diff/clusterdiff.h"

#include "controllers/kustomizations/source/paths.h"
#include "controllers/kustomizations/status/assess.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

QString listOf(const QList<ObjectId> &ids, const ObjectId &reader)
{
    QStringList names;
    for (const ObjectId &id : ids)
        names.append(nameFor(id, reader));
    names.sort();
    return names.isEmpty() ? u"nothing"_s : names.join(u", ");
}

QStringList differencesOf(const Kustomization &local, const Decision &live)
{
    QMap<Link::Kind, QList<ObjectId>> here;
    QMap<Link::Kind, QList<ObjectId>> there;
    for (const Dependency &dependency : local.dependsOn)
        here[Link::Kind::DependsOn].append(dependency.id);
    for (const VariableSource &reference : local.substituteFrom)
        here[Link::Kind::Variables].append(reference.id);
    if (local.source)
        here[Link::Kind::Source].append(*local.source);
    for (const Link &link : live.links)
        there[link.kind].append(link.needed);

    QStringList details;
    const auto compare = [&details](const QString &field, const QString &inCheckout, const QString &inCluster) {
        if (inCheckout != inCluster)
            details.append(u"%1: %2 in the checkout, and %3 in the cluster."_s.arg(field, inCheckout, inCluster));
    };
    const auto yesOrNo = [](bool value) { return value ? u"true"_s : u"false"_s; };
    compare(u"path"_s, u"./"_s + local.folder, u"./"_s + confinedPath(live.fact(pathLabel).value.toString()));
    compare(u"suspend"_s, yesOrNo(local.suspended), yesOrNo(live.state == State::Suspended));
    for (const Link::Kind kind : {Link::Kind::Source, Link::Kind::DependsOn, Link::Kind::Variables})
        compare(linkKindName(kind), listOf(here.value(kind), local.id), listOf(there.value(kind), local.id));
    return details;
}

std::optional<Discrepancy> discrepancyOf(const Row &row, const Decisions &cluster)
{
    using enum Discrepancy::Kind;
    const auto live = cluster.constFind(row.id);
    // The one has no spec of its own to compare, and the other is not in the cluster's graph.
    if ((row.kustomization && row.kustomization->isImplied) || row.id.type == resourceSetKind)
        return std::nullopt;
    if (live == cluster.cend() || live->missing) {
        // The cluster's graph has a ConfigMap or a Secret only if something there refers to it.
        const bool isKnownAbsent = live != cluster.cend() || !row.id.type.group.isEmpty();
        return !row.missing && isKnownAbsent
                   ? std::optional(Discrepancy{OnlyInCheckout, {u"The cluster does not have it."_s}})
                   : std::nullopt;
    }
    if (row.missing)
        return Discrepancy{OnlyInCluster, {u"The cluster has it."_s}};
    Discrepancy found{Differs, row.kustomization ? differencesOf(*row.kustomization, *live) : QStringList()};
    if (isFailing(live->state) && !isFailing(row.state)) {
        found.kind = found.details.isEmpty() ? FailsInCluster : Differs;
        found.details.append(u"In the cluster it is %1: %2"_s.arg(live->stateText(), live->message));
    }
    return found.details.isEmpty() ? std::nullopt : std::optional(found);
}

} // namespace

Overlay Overlay::of(const Report &checkout, const Decisions &cluster)
{
    Overlay overlay;
    QList<Node> nodes;
    for (const Row &row : checkout.rows) {
        nodes.append(row);
        if (const std::optional<Discrepancy> found = discrepancyOf(row, cluster))
            overlay.discrepancies.insert(row.id, *found);
    }
    for (const Decision &live : cluster) {
        // The checkout's graph has only the sources that something needs, so the absence of one means nothing.
        const bool isComparable = live.id.type == kustomizationKind || live.id.type == helmReleaseKind;
        if (checkout.rows.contains(live.id) || !isComparable || live.missing)
            continue;
        nodes.append(live);
        overlay.discrepancies.insert(live.id,
                                     {Discrepancy::Kind::OnlyInCluster, {u"The checkout does not have it."_s}});
    }
    overlay.graph = Graph(nodes);
    return overlay;
}

} // namespace Pilothouse::Flux
