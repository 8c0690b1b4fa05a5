#include "controllers/kustomizations/render/entries.h"

#include "controllers/kustomizations/render/catalog.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// A FluxInstance has it; so have the values of the chart that makes one, in a HelmRelease or a file of their own.
std::optional<QString> syncPathIn(const Manifest &manifest)
{
    const QJsonValue spec = manifest.json[u"spec"];
    const QJsonValue instance = manifest.id.type.kind == u"FluxInstance" ? spec : spec[u"values"][u"instance"];
    for (const QJsonValue &sync : {instance[u"sync"], manifest.json[u"instance"][u"sync"]}) {
        if (sync[u"path"].isString())
            return confinedPath(sync[u"path"].toString());
    }
    return std::nullopt;
}

QList<Manifest> fluxManifestsIn(const SourceTree &tree)
{
    static const QRegularExpression wanted(uR"(\A(?!(.*/)?(\.[^/]*|node_modules|templates)/).*\.(yaml|yml|json)\z)"_s);
    static const QRegularExpression sign(uR"(kustomize\.toolkit\.fluxcd\.io/v|\bsync"?:)"_s);
    QList<Manifest> manifests;
    for (const auto &[path, file] : tree.files().asKeyValueRange()) {
        if (path.contains(wanted) && file->text().contains(sign))
            manifests += file->manifests();
    }
    return manifests;
}

/// The source may be a subfolder, so \a path is looked for below each folder around the \a file that names it.
std::optional<QString> folderNamed(const QString &path, const QString &file, const SourceTree &tree)
{
    for (qsizetype end = 0; end >= 0; end = file.indexOf(u'/', end + 1)) {
        if (const QString folder = childPath(file.first(end), path); tree.isFolder(folder))
            return folder;
    }
    return std::nullopt;
}

QStringList declaredIn(const QList<Manifest> &manifests, const SourceTree &tree)
{
    QStringList folders;
    for (const Manifest &manifest : manifests) {
        const QString &file = manifest.origin.start.file;
        if (const std::optional<QString> path = syncPathIn(manifest)) {
            if (const std::optional<QString> folder = folderNamed(*path, file, tree))
                folders.append(*folder);
        } else if (manifest.id.name == fluxNamespace && Kustomization::isOne(manifest)) {
            const std::optional<QString> folder = folderNamed(Kustomization(manifest).folder, file, tree);
            if (folder && isWithin(file, *folder))
                folders.append(*folder);
        }
    }
    return folders;
}

/// The folders with Kustomizations that nothing else leads to.
QStringList topsIn(const QList<Manifest> &manifests, const Checkout &checkout)
{
    QStringList candidates;
    for (const Manifest &manifest : manifests) {
        if (Kustomization::isOne(manifest))
            candidates.append(parentPath(manifest.origin.start.file));
    }
    candidates.removeDuplicates();
    std::ranges::sort(candidates, {}, [](const QString &path) { return std::pair(path.count(u'/'), path); });

    QStringList tops;
    while (!candidates.isEmpty()) {
        const Checkout view = checkout.withEntry(candidates.takeFirst());
        Sources sources(view);
        const Catalog catalog = Catalog::discover(view, sources);
        QSet<QString> reached;
        for (const Prediction &prediction : catalog.kustomizations) {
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

QList<EntryFolder> findEntries(const Checkout &checkout)
{
    const QList<Manifest> manifests = fluxManifestsIn(*checkout.tree);
    const QStringList declared = declaredIn(manifests, *checkout.tree);
    QStringList paths = declared.isEmpty() ? topsIn(manifests, checkout) : declared;
    paths.removeDuplicates();
    paths.sort();
    QList<EntryFolder> entries;
    for (const QString &path : std::as_const(paths))
        entries.append({path, !declared.isEmpty()});
    return entries;
}

QList<EntryFolder> entriesOfferedBy(const Checkout &checkout)
{
    const QList<EntryFolder> entries = checkout.entry.isEmpty() ? findEntries(checkout) : QList<EntryFolder>();
    return entries.value(0).path.isEmpty() ? QList<EntryFolder>() : entries;
}

} // namespace Pilothouse::Flux
