#include "controllers/kustomizations/render/selection.h"

namespace Pilothouse::Flux {
namespace {

using Entry = Survey::Entry;

bool hasChanged(const Entry &entry, const Survey &base, const Survey &checkout)
{
    const auto before = base.entries.constFind(entry.id);
    const auto hasGone = [&](const Dependency &dependency) {
        const auto isThere = [&dependency](const Survey &survey) {
            const auto found = survey.entries.constFind(dependency.id);
            return found != survey.entries.cend() && found->standing != Survey::Standing::Orphaned;
        };
        return isThere(base) && !isThere(checkout);
    };
    return before == base.entries.cend() || before->kustomization->fingerprint != entry.kustomization->fingerprint
           || before->state != entry.state || before->ingredients != entry.ingredients
           || std::ranges::any_of(entry.kustomization->dependsOn, hasGone);
}

/// Those whose output it needs. A dependency is only an order, but one that no file defines must be emitted to be seen.
QList<ObjectId> supportersOf(const Entry &entry, const Survey &checkout, const Catalog &catalog)
{
    const Kustomization &kustomization = *entry.kustomization;
    QList<std::optional<ObjectId>> found{entry.parent};
    for (const VariableSource &reference : kustomization.substituteFrom)
        found << checkout.published.value(reference.id).producer << catalog.index.value(reference.id).owner;
    if (kustomization.source && !catalog.sourceDefinitions.contains(*kustomization.source))
        found << checkout.published.value(*kustomization.source).producer;
    for (const Dependency &dependency : kustomization.dependsOn) {
        if (!catalog.kustomizations.contains(dependency.id))
            found << checkout.entries.value(dependency.id).parent;
    }
    QList<ObjectId> ids;
    for (const std::optional<ObjectId> &id : std::as_const(found)) {
        if (id && checkout.entries.contains(*id))
            ids.append(*id);
    }
    return ids;
}

} // namespace

QSet<ObjectId> selectChanged(const Survey &base, const Survey &checkout, const Catalog &catalog)
{
    QSet<ObjectId> changed;
    QList<ObjectId> pending;
    for (const Entry &entry : checkout.entries) {
        if (!hasChanged(entry, base, checkout))
            continue;
        // The entry holds every root, and has no spec to hand down to them.
        if (entry.kustomization->isImplied)
            pending.append(entry.id);
        else
            changed.insert(entry.id);
    }
    for (const Entry &entry : checkout.entries) {
        std::optional<ObjectId> line = entry.id;
        while (line && !changed.contains(*line))
            line = checkout.entries.constFind(*line)->parent;
        if (line)
            pending.append(entry.id);
    }
    QSet<ObjectId> selection;
    while (!pending.isEmpty()) {
        if (const ObjectId id = pending.takeLast(); !selection.contains(id))
            pending += supportersOf(*checkout.entries.constFind(*selection.insert(id)), checkout, catalog);
    }
    return selection;
}

} // namespace Pilothouse::Flux
