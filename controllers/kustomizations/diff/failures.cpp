#include "controllers/kustomizations/diff/failures.h"

namespace Pilothouse::Flux {

QList<Failure> Failure::allIn(const Report &report)
{
    const auto isProducer = [&report](const ObjectId &id) {
        const Row row = report.rows.value(id);
        return row.isListed() || row.isMaker();
    };
    const Graph graph = report.graph();
    QList<Failure> failures;
    QSet<ObjectId> told;
    for (const ObjectId &cause : graph.firstCauses()) {
        QList<ObjectId> heldUp = graph.heldUpBy(cause);
        heldUp.removeIf([&](const ObjectId &id) { return id == cause || !isProducer(id); });
        std::ranges::sort(heldUp);
        if (heldUp.isEmpty() && !isProducer(cause))
            continue;

        // What is missing is told best by one that misses it.
        Row row = report.rows.value(cause);
        const auto missesIt = [&](const ObjectId &id) {
            return std::ranges::contains(report.rows.value(id).links, cause, &Link::needed);
        };
        if (const auto user = std::ranges::find_if(heldUp, missesIt); row.missing && user != heldUp.end()) {
            row = report.rows.value(*user);
            heldUp.erase(user);
        }
        if (!told.contains(row.id))
            failures.append({*told.insert(row.id), row.location, row.reason(), heldUp});
    }
    return failures;
}

} // namespace Pilothouse::Flux
