#include "controllers/kustomizations/checkout/entries.h"

#include "controllers/kustomizations/checkout/catalog.h"
#include "controllers/kustomizations/checkout/declarations.h"

namespace Pilothouse::Flux {
namespace {

/// The folders with Kustomizations that nothing else leads to.
QStringList topsIn(const QList<Manifest> &manifests, const Checkout &checkout, const StopToken &stop)
{
    QStringList candidates;
    for (const Manifest &manifest : manifests) {
        if (Kustomization::isOne(manifest))
            candidates.append(parentPath(manifest.origin.start.file));
    }
    candidates.removeDuplicates();
    // Beside others, those in dot-folders are archives and templates.
    const auto isHidden = [](const QString &folder) { return isInDotFolder(folder + u'/'); };
    if (!std::ranges::all_of(candidates, isHidden))
        candidates.removeIf(isHidden);
    std::ranges::sort(candidates, {}, [](const QString &path) { return std::pair(path.count(u'/'), path); });

    QStringList tops;
    while (!candidates.isEmpty() && !stop.stop_requested()) {
        const Checkout view = checkout.withEntry(candidates.takeFirst(), stop);
        Sources sources(view);
        const Catalog catalog = Catalog::discover(view, sources, nullptr, stop);
        QSet<QString> reached;
        for (const Prediction &prediction : catalog.kustomizations) {
            if (prediction.kustomization->isImplied)
                continue;
            reached.insert(parentPath(prediction.kustomization->origin.start.file));
            for (const QString &file : prediction.reads)
                reached.insert(parentPath(file));
        }
        // Below a folder that is built, one that is not has been switched off.
        const auto isReached = [&reached](const QString &folder) {
            return reached.contains(folder) || (folder.contains(u'/') && reached.contains(parentPath(folder)));
        };
        candidates.removeIf(isReached);
        tops.removeIf(isReached);
        if (!catalog.kustomizations.isEmpty())
            tops.append(view.entry);
    }
    return tops;
}

} // namespace

QList<EntryFolder> findEntries(const Checkout &checkout, const StopToken &stop)
{
    const QList<Manifest> manifests = fluxManifestsIn(*checkout.tree, stop);
    const QStringList declared = declaredEntries(manifests, *checkout.tree);
    QStringList paths = declared.isEmpty() ? topsIn(manifests, checkout, stop) : declared;
    paths.removeDuplicates();
    paths.sort();
    QList<EntryFolder> entries;
    for (const QString &path : std::as_const(paths))
        entries.append({path, !declared.isEmpty()});
    return entries;
}

QList<EntryFolder> entriesOfferedBy(const Checkout &checkout, const StopToken &stop)
{
    const bool isTop = checkout.entry.isEmpty();
    const auto isManifest = [](const QString &path) {
        const QString name = baseName(path);
        return !name.startsWith(u'.') && (name.endsWith(u".yaml") || name.endsWith(u".yml"));
    };
    if (!isTop && std::ranges::any_of(checkout.tree->entriesOf(checkout.entry), isManifest))
        return {};
    QList<EntryFolder> entries = findEntries(checkout, stop);
    entries.removeIf([&](const EntryFolder &entry) {
        return !isTop && !(entry.isDeclared && isWithin(entry.path, checkout.entry));
    });
    return std::ranges::contains(entries, checkout.entry, &EntryFolder::path) ? QList<EntryFolder>() : entries;
}

} // namespace Pilothouse::Flux
