#include "controllers/kustomizations/checkout/declarations.h"

#include "controllers/kustomizations/specs/kustomization.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// A FluxInstance has it; so have the values of the chart that makes one, in a HelmRelease or a file of their own.
QJsonObject syncOf(const Manifest &manifest)
{
    const QJsonValue spec = manifest.json[u"spec"];
    if (manifest.id.type.kind == u"FluxInstance")
        return spec[u"sync"].toObject();
    const QJsonValue values = spec.isObject() ? spec[u"values"] : manifest.json;
    return values[u"instance"][u"sync"].toObject();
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

} // namespace

QList<Manifest> fluxManifestsIn(const SourceTree &tree, const StopToken &stop)
{
    static const QRegularExpression wanted(uR"(\A(?!(.*/)?(node_modules|templates)/).*\.(yaml|yml|json)\z)"_s);
    static const QRegularExpression sign(uR"(kustomize\.toolkit\.fluxcd\.io/v|\bsync"?:)"_s);
    QList<Manifest> manifests;
    for (const auto &[path, file] : tree.files().asKeyValueRange()) {
        if (stop.stop_requested())
            break;
        if (path.contains(wanted) && file->text().contains(sign))
            manifests += file->manifests();
    }
    return manifests;
}

QStringList declaredEntries(const QList<Manifest> &manifests, const SourceTree &tree)
{
    QStringList folders;
    QStringList likelyArchived;
    for (const Manifest &manifest : manifests) {
        const QJsonValue syncPath = syncOf(manifest).value(u"path");
        const bool isBootstrap = manifest.id.name == fluxNamespace && Kustomization::isOne(manifest);
        if (!syncPath.isString() && !isBootstrap)
            continue;
        const QString &file = manifest.origin.start.file;
        const QString path = isBootstrap ? Kustomization(manifest).folder : confinedPath(syncPath.toString());
        const std::optional<QString> folder = folderNamed(path, file, tree);
        if (!folder || (isBootstrap && !isWithin(file, *folder)))
            continue;
        // A cluster that was moved to .archive/ still names the path that it had.
        if (*folder != path && isInDotFolder(*folder + u'/'))
            likelyArchived.append(*folder);
        else
            folders.append(*folder);
    }
    return folders.isEmpty() ? likelyArchived : folders;
}

QList<ObjectId> operatorSources(const QList<Manifest> &manifests)
{
    QList<ObjectId> sources;
    for (const Manifest &manifest : manifests) {
        const QJsonObject sync = syncOf(manifest);
        if (sync.isEmpty())
            continue;
        const QString home = manifest.id.namespaceName.isEmpty() ? fluxNamespace : manifest.id.namespaceName;
        const QString kind = sync[u"kind"].toString(gitRepositoryKind.kind);
        sources.append({{sourceGroup, kind}, home, sync[u"name"].toString(home)});
    }
    return sources;
}

bool isInDotFolder(const QString &file)
{
    const QString folder = u'/' + parentPath(file);
    return folder.contains(u"/.");
}

} // namespace Pilothouse::Flux
