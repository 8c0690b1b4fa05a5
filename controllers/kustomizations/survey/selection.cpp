#include "controllers/kustomizations/survey/selection.h"
#include "core/objects/kinds.h"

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

/// A probe runs no chart, so any of them may make a ConfigMap or a Secret that is nowhere to be seen.
bool mayNeedChartOutput(const Entry &entry, const Survey &checkout, const Catalog &catalog)
{
    QList<ObjectId> needed = entry.makersNeed;
    for (const VariableSource &reference : entry.kustomization->substituteFrom) {
        if (reference.id.type == configMapKind && !reference.optional)
            needed.append(reference.id);
    }
    return std::ranges::any_of(needed, [&](const ObjectId &id) {
        return (id.type == configMapKind || id.type == secretKind) && !checkout.published.contains(id)
               && !checkout.promised.contains(id) && !catalog.index.contains(id);
    });
}

/// Those whose output it needs. A dependency is only an order, but one that no file defines must be emitted to be seen.
QList<ObjectId> supportersOf(const Entry &entry, const Survey &checkout, const Catalog &catalog)
{
    const Kustomization &kustomization = *entry.kustomization;
    QList<std::optional<ObjectId>> found{entry.parent};
    for (const VariableSource &reference : kustomization.substituteFrom)
        found << checkout.published.value(reference.id).producer << catalog.index.value(reference.id).owner;
    for (const ObjectId &needed : entry.makersNeed)
        found << checkout.published.value(needed).producer << checkout.promised.value(needed).producer;
    if (mayNeedChartOutput(entry, checkout, catalog)) {
        for (const Survey::Maker &maker : checkout.makers)
            found << maker.parent;
    }
    if (kustomization.source && (entry.hasRemoteSource || !catalog.sourceDefinitions.contains(*kustomization.source)))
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

QSet<ObjectId> findUnchanged(const Survey &base, const Survey &checkout, const Catalog &catalog)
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
    return QSet<ObjectId>(checkout.entries.keyBegin(), checkout.entries.keyEnd())
           - withAllTheyNeed(pending, checkout, catalog);
}

QSet<ObjectId> withAllTheyNeed(QList<ObjectId> kustomizations, const Survey &survey, const Catalog &catalog)
{
    QSet<ObjectId> selection;
    while (!kustomizations.isEmpty()) {
        if (const ObjectId id = kustomizations.takeLast(); !selection.contains(id))
            kustomizations += supportersOf(*survey.entries.constFind(*selection.insert(id)), survey, catalog);
    }
    return selection;
}

} // namespace Pilothouse::Flux
