#include "controllers/kustomizations/render/selection.h"

#include "controllers/kustomizations/source/git.h"

namespace Pilothouse::Flux {
namespace {

QString placeOf(const Kustomization &kustomization)
{
    return kustomization.origin.start.text();
}

/// The objects whose content goes into a Kustomization's output.
QList<ObjectId> ingredientsOf(const Kustomization &kustomization, const Catalog &catalog)
{
    const ObjectId source = kustomization.source.value_or(Sources::bootstrap());
    QList<ObjectId> ids{catalog.sourceDefinitions.value(source).id};
    for (const VariableSource &reference : kustomization.substituteFrom)
        ids.append(reference.id);
    return ids;
}

} // namespace

Result<Selection> Selection::since(const QString &ref, const Checkout &checkout, const Catalog &catalog)
{
    const Result<Commit> commit = Commit::read(checkout.folder, ref);
    if (!commit)
        return failure(commit.error());
    Checkout past = checkout;
    past.tree = std::make_shared<const SourceTree>(commit->tree(*checkout.tree));
    Sources pastSources(past);
    const Catalog before = Catalog::discover(past, pastSources);

    Selection selection;
    selection.m_root = checkout.root;
    selection.m_changedFiles = commit->changesIn(*checkout.tree);
    selection.findOwners(catalog);

    // One that has gone, or a ConfigMap that has, breaks those that still name it.
    const auto hasGone = [&](const ObjectId &id) {
        return (before.kustomizations.contains(id) && !catalog.kustomizations.contains(id))
               || (before.index.contains(id) && !catalog.index.contains(id));
    };
    QSet<QString> unread = selection.m_changedFiles;
    for (const Prediction &prediction : catalog.kustomizations) {
        const Kustomization &kustomization = *prediction.kustomization;
        if (selection.isTouched(prediction, before.kustomizations.value(kustomization.id), catalog)
            || std::ranges::any_of(kustomization.dependsOn, hasGone, &Dependency::id)
            || std::ranges::any_of(kustomization.substituteFrom, hasGone, &VariableSource::id))
            selection.m_primary.insert(placeOf(kustomization));
        unread -= prediction.reads;
    }
    for (const Prediction &prediction : catalog.kustomizations) {
        for (const Prediction *line = &prediction; line;) {
            if (selection.isPrimary(*line->kustomization))
                selection.pullIn(prediction, catalog);
            line = line->parent ? &*catalog.kustomizations.constFind(*line->parent) : nullptr;
        }
    }

    // Only a render can show who makes something that no file defines, or who builds a folder that no file names.
    const auto isBesideBuildFile = [&checkout](const QString &file) {
        return !file.endsWith(u".md") && !BuildFile::pathsIn(*checkout.tree, parentPath(file)).isEmpty();
    };
    const bool needsAllParents = selection.m_needsUnknown || std::ranges::any_of(unread, isBesideBuildFile);
    for (const Prediction &prediction : catalog.kustomizations) {
        if (needsAllParents && prediction.definesKustomizations)
            selection.pullIn(prediction, catalog);
    }
    return selection;
}

bool Selection::isPrimary(const Kustomization &kustomization) const
{
    // Its claims are tested again, because its parent may have patched them.
    const auto ownsChange = [this](const QString &claim) {
        return std::ranges::any_of(m_changedFiles, [&](const QString &file) {
            return isWithin(file, claim) && claim.size() >= m_longestClaims.value(file).size();
        });
    };
    return m_primary.contains(placeOf(kustomization)) || std::ranges::any_of(claimsOf(kustomization), ownsChange);
}

bool Selection::isSupporting(const Kustomization &kustomization) const
{
    return m_supporting.contains(placeOf(kustomization));
}

QStringList Selection::claimsOf(const Kustomization &kustomization) const
{
    if (kustomization.source && kustomization.source->type == externalArtifactKind)
        return {};
    QStringList claims{childPath(m_root, kustomization.folder)};
    for (const QString &component : kustomization.components) {
        if (const std::optional<QString> path = resolvePath(kustomization.folder, component))
            claims.append(childPath(m_root, *path));
    }
    return claims;
}

void Selection::findOwners(const Catalog &catalog)
{
    QSet<QString> claims;
    for (const Prediction &prediction : catalog.kustomizations) {
        for (const QString &claim : claimsOf(*prediction.kustomization))
            claims.insert(claim);
    }
    for (const QString &file : std::as_const(m_changedFiles)) {
        QString folder = parentPath(file);
        while (!folder.isEmpty() && !claims.contains(folder))
            folder = parentPath(folder);
        m_longestClaims.insert(file, folder);
    }
}

bool Selection::isTouched(const Prediction &prediction, const Prediction &before, const Catalog &catalog) const
{
    const Kustomization &kustomization = *prediction.kustomization;
    const auto isInChangedFile = [&](const ObjectId &id) {
        return m_changedFiles.contains(catalog.index.value(id).definition.origin.start.file);
    };
    // A generator's files are not its definition, so any change to what its owner reads counts.
    const auto isRegenerated = [&](const ObjectId &id) {
        const Indexed indexed = catalog.index.value(id);
        return indexed.definition.isGenerated && indexed.owner
               && catalog.kustomizations.value(*indexed.owner).reads.intersects(m_changedFiles);
    };
    const QList<ObjectId> ingredients = ingredientsOf(kustomization, catalog);
    return !before.kustomization || prediction.reads != before.reads || prediction.reads.intersects(m_changedFiles)
           || m_changedFiles.contains(kustomization.origin.start.file)
           || std::ranges::any_of(ingredients, isInChangedFile) || std::ranges::any_of(ingredients, isRegenerated);
}

void Selection::pullIn(const Prediction &prediction, const Catalog &catalog)
{
    const Kustomization &kustomization = *prediction.kustomization;
    if (isSupporting(kustomization))
        return;
    m_supporting.insert(placeOf(kustomization));
    if (prediction.parent)
        pullIn(catalog.kustomizations.value(*prediction.parent), catalog);
    for (const ObjectId &id : ingredientsOf(kustomization, catalog)) {
        if (const std::optional<ObjectId> owner = catalog.index.value(id).owner)
            pullIn(catalog.kustomizations.value(*owner), catalog);
    }
    for (const Dependency &dependency : kustomization.dependsOn)
        m_needsUnknown = m_needsUnknown || !catalog.kustomizations.contains(dependency.id);
}

} // namespace Pilothouse::Flux
