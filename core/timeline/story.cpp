#include "core/timeline/story.h"

#include "core/base/text.h"
#include "core/kube/kinds/lineage.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Timeline {

namespace {

/// A restart of the window takes less, and hides nothing worth a line.
constexpr Duration shortestGap = 1min;

} // namespace

Task<Cast> Cast::of(Cluster *cluster, Incidents::CauseMap map, ObjectId id, StopToken stop)
{
    const Graph &graph = map.graph();
    const CauseChain chain = graph.causesOf(id).value(0, {id});
    const ObjectId &cause = chain.last();
    const Lineage lineage = co_await Lineage::of(cluster, cause, stop);
    Cast cast{QList{cause} + lineage.owners, {}};
    if (lineage.manager && lineage.manager->type == fluxReleaseKind)
        cast.culprits.append(*lineage.manager);

    QList<ObjectId> pending = cast.culprits;
    if (lineage.manager)
        pending.append(*lineage.manager);
    pending += graph.heldUpBy(cause) + chain;
    QSet<ObjectId> seen;
    while (!pending.isEmpty()) {
        const ObjectId next = pending.takeFirst();
        if (seen.contains(next))
            continue;
        cast.all.append(*seen.insert(next));
        if (isFailing(graph.nodes().value(next).state))
            cast.failing.insert(next);
        for (const Link &link : graph.nodes().value(next).links) {
            if (link.kind == Link::Kind::Parent || link.kind == Link::Kind::Source)
                pending.prepend(link.needed);
        }
    }
    for (const ObjectId &link : chain) {
        const QDateTime since = map.detailsOf(link).since;
        cast.since = since.isValid() && (!cast.since.isValid() || since < cast.since) ? since : cast.since;
    }
    co_return cast;
}

bool Cast::includes(const ObjectId &id) const
{
    return std::ranges::any_of(all, [&id](const ObjectId &any) {
        return any.name == id.name && any.namespaceName == id.namespaceName && any.type.kind == id.type.kind;
    });
}

QList<Moment> gapsIn(const QList<Period> &watched, const QDateTime &since, const QDateTime &now)
{
    QList<Moment> gaps;
    QDateTime covered = since;
    for (const Period &period : watched + QList{Period{now, now}}) {
        const Duration length = period.start - covered;
        if (length >= shortestGap) {
            const QString when = covered == since ? u"before this"_s : u"for "_s + shortDuration(length);
            const QString text = u"Nobody was watching %1, so there is only what the cluster remembered."_s.arg(when);
            gaps.prepend({.time = period.start, .kind = Moment::Kind::Unwatched, .text = text});
        }
        covered = std::max(covered, period.end);
    }
    return gaps;
}

} // namespace Pilothouse::Timeline
