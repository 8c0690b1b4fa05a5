#include "controllers/kustomizations/fleet/acrossclusters.h"

namespace Pilothouse::Flux {

QList<ReleaseSpread> ReleaseSpread::allIn(const QList<ClusterSummary> &clusters)
{
    QMap<ObjectId, ReleaseSpread> spreads;
    for (const ClusterSummary &cluster : clusters) {
        for (const auto &[id, release] : cluster.releases.asKeyValueRange()) {
            ReleaseSpread &spread = spreads[id];
            spread.id = id;
            spread.byContext.insert(cluster.context, release);
            spread.failingCount += isFailing(release.state) ? 1 : 0;
            if (!release.version.isEmpty())
                spread.versions.append(withoutBuildMetadata(release.version));
        }
    }
    QList<ReleaseSpread> all = spreads.values();
    for (ReleaseSpread &spread : all) {
        const QStringList installed = spread.versions;
        spread.versions.removeDuplicates();
        std::ranges::stable_sort(spread.versions, std::greater(),
                                 [&installed](const QString &version) { return installed.count(version); });
    }
    std::ranges::stable_sort(all, std::greater(),
                             [](const ReleaseSpread &any) { return std::pair(any.failingCount, any.hasSkew()); });
    return all;
}

QList<CauseSpread> CauseSpread::allIn(const QList<ClusterSummary> &clusters)
{
    QMap<ObjectId, CauseSpread> spreads;
    for (const ClusterSummary &cluster : clusters) {
        for (const Incidents::Incident &incident : cluster.incidents) {
            for (const ObjectId &id : QList{incident.cause.id} + incident.alike) {
                if (!spreads.contains(id))
                    spreads.insert(id,
                                   {{id, incident.cause.state, incident.cause.message, {}, incident.cause.missing}});
                spreads[id].contexts.append(cluster.context);
            }
        }
    }
    QList<CauseSpread> all = spreads.values();
    std::ranges::stable_sort(all, std::greater(), [](const CauseSpread &any) { return any.contexts.size(); });
    return all;
}

QString withoutBuildMetadata(const QString &version)
{
    return version.section(u'+', 0, 0);
}

} // namespace Pilothouse::Flux
