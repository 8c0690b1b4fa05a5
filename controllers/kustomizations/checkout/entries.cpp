#include "controllers/kustomizations/checkout/entries.h"

#include "controllers/kustomizations/checkout/catalog.h"
#include "controllers/kustomizations/checkout/declarations.h"

namespace Pilothouse::Flux {
namespace {

/// Which build file names which file or folder.
class Listings
{
public:
    explicit Listings(const SourceTree &tree)
    {
        for (const QString &folder : tree.folders()) {
            if (BuildFile::pathsIn(tree, folder).isEmpty())
                continue;
            if (const Result<BuildFile> file = BuildFile::read(tree, folder))
                add(*file);
        }
    }

    [[nodiscard]] bool isPatch(const QString &file) const { return m_patches.contains(file); }

    /// The folders of the outermost builds that \a file goes into; its own if there are none.
    [[nodiscard]] QStringList outermostAround(const QString &file) const
    {
        QStringList outermost;
        QSet<QString> seen;
        for (QStringList pending = m_listers.values(file); !pending.isEmpty();) {
            const QString folder = pending.takeLast();
            if (seen.contains(folder))
                continue;
            seen.insert(folder);
            pending += m_listers.values(folder);
            if (!m_listers.contains(folder))
                outermost.append(folder);
        }
        return outermost.isEmpty() ? QStringList{parentPath(file)} : outermost;
    }

private:
    void add(const BuildFile &file)
    {
        const auto pathsUnder = [&file](const QStringList &fields) {
            QStringList paths;
            for (const QString &field : fields) {
                for (const QJsonValue entry : file.fields[field].toArray())
                    paths.append(
                        resolvePath(file.folder(), entry[u"path"].toString(entry.toString())).value_or(QString()));
            }
            return paths;
        };
        for (const QString &path : pathsUnder({u"resources"_s, u"bases"_s, u"components"_s}))
            m_listers.insert(path, file.folder());
        for (const QString &path : pathsUnder({u"patches"_s, u"patchesStrategicMerge"_s}))
            m_patches.insert(path);
        // A remote base has no path, and must not pass for the top folder.
        m_listers.remove(QString());
    }

    QMultiHash<QString, QString> m_listers;
    QSet<QString> m_patches;
};

/// The folders with Kustomizations that nothing else leads to.
QStringList topsIn(const QList<Manifest> &manifests, const Checkout &checkout, const StopToken &stop)
{
    const Listings listings(*checkout.tree);
    QStringList candidates;
    for (const Manifest &manifest : manifests) {
        if (const QString &file = manifest.origin.start.file; Kustomization::isOne(manifest) && !listings.isPatch(file))
            candidates += listings.outermostAround(file);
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

bool areSeveralClusters(const Checkout &checkout, const QList<EntryFolder> &entries, const StopToken &stop)
{
    QSet<ObjectId> seen;
    for (const EntryFolder &entry : entries) {
        const Checkout view = checkout.withEntry(entry.path, stop);
        Sources sources(view, stop);
        for (const Prediction &prediction : Catalog::discover(view, sources, nullptr, stop).kustomizations) {
            if (prediction.kustomization->isImplied)
                continue;
            if (seen.contains(prediction.kustomization->id))
                return true;
            seen.insert(prediction.kustomization->id);
        }
    }
    return false;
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
