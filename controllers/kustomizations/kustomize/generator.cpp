#include "controllers/kustomizations/kustomize/generator.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

void addPatches(BuildFile &file, const Kustomization &kustomization)
{
    QJsonArray patches = file.fields.value(u"patches").toArray();
    for (int index = 0; const QJsonValue patch : kustomization.patches) {
        file.added.insert(u"patches[%1]"_s.arg(patches.size()),
                          kustomization.origin.of(u"spec.patches[%1]"_s.arg(index++)));
        patches.append(QJsonObject{{u"patch"_s, patch[u"patch"]}, {u"target"_s, patch[u"target"]}});
    }
    file.fields[u"patches"] = patches;
}

void addImages(BuildFile &file, const Kustomization &kustomization, const Profile &profile)
{
    QJsonArray images = file.fields.value(u"images").toArray();
    for (const QJsonValue image : kustomization.images) {
        qsizetype index = 0;
        while (index < images.size() && images.at(index)[u"name"] != image[u"name"])
            ++index;
        if (index == images.size())
            images.append(QJsonObject());
        QJsonObject entry = profile.mergesImages() ? images.at(index).toObject() : QJsonObject();
        // Both choose the version, and a digest that was left would win over a new tag.
        if (!scalarText(image[u"newTag"]).isEmpty() || !scalarText(image[u"digest"]).isEmpty()) {
            entry.remove(u"newTag");
            entry.remove(u"digest");
        }
        for (const QString &key : {u"name"_s, u"newName"_s, u"newTag"_s, u"digest"_s}) {
            if (const QString text = scalarText(image[key]); !text.isEmpty())
                entry[key] = text;
        }
        images[index] = entry;
    }
    file.fields[u"images"] = images;
}

Result<void> addComponents(BuildFile &file, const Kustomization &kustomization, const SourceTree &tree)
{
    QJsonArray components = file.fields.value(u"components").toArray();
    for (int index = 0; const QString &component : kustomization.components) {
        const Location location = kustomization.origin.of(u"spec.components[%1]"_s.arg(index++));
        if (component.startsWith(u'/') || isRemote(component))
            return failureAt(u"component path '%1' must be local and relative"_s.arg(component), location);
        const std::optional<QString> path = resolvePath(kustomization.folder, component);
        if (kustomization.ignoresMissingComponents && path && !tree.contains(*path))
            continue;
        file.added.insert(u"components[%1]"_s.arg(components.size()), location);
        components.append(component);
    }
    file.fields[u"components"] = components;
    return {};
}

/// Kustomize refuses a build file with nothing in it.
void keepFromBeingEmpty(BuildFile &file)
{
    if (!file.fields.value(u"resources").toArray().isEmpty())
        return;
    if (file.isGenerated)
        file.fields[u"namespace"] = u"_placeholder"_s;
    else
        file.fields[u"buildMetadata"] = QJsonArray{u"originAnnotations"_s};
}

/// Each file, and each folder that has a build file, depth first and in byte order.
QStringList candidatesIn(const SourceTree &tree, const QString &folder)
{
    QStringList found;
    for (const QString &path : tree.entriesOf(folder))
        found += tree.isFolder(path) && BuildFile::pathsIn(tree, path).isEmpty() ? candidatesIn(tree, path)
                                                                                 : QStringList{path};
    return found;
}

bool isYaml(const QString &path, Qt::CaseSensitivity sensitivity)
{
    return path.endsWith(u".yaml", sensitivity) || path.endsWith(u".yml", sensitivity);
}

QList<Warning> skippedForTheirCase(const SourceTree &tree, const QString &folder)
{
    QList<Warning> skipped;
    for (const QString &path : candidatesIn(tree, folder)) {
        const SourceFilePtr file = tree.file(path);
        if (file && isYaml(path, Qt::CaseInsensitive) && !isYaml(path, Qt::CaseSensitive))
            skipped.append({u"Flux skips this file: it takes only .yaml and .yml, in lower case."_s, {file->origin()}});
    }
    return skipped;
}

} // namespace

QStringList scanAsFlux(const SourceTree &tree, const QString &folder)
{
    QStringList found = candidatesIn(tree, folder);
    found.removeIf([&tree](const QString &path) { return !tree.isFolder(path) && !isYaml(path, Qt::CaseSensitive); });
    return found;
}

Result<BuildFile> findOrGenerate(const SourceTree &tree, const QString &folder, const Scanner &scan)
{
    if (!BuildFile::pathsIn(tree, folder).isEmpty())
        return BuildFile::read(tree, folder);
    QJsonArray resources;
    for (const QString &path : scan(tree, folder))
        resources.append(QString(u"./"_s + pathBelow(path, folder)));
    return BuildFile{.path = childPath(folder, u"kustomization.yaml"_s),
                     .fields = {{u"apiVersion"_s, u"kustomize.config.k8s.io/v1beta1"_s},
                                {u"kind"_s, u"Kustomization"_s},
                                {u"resources"_s, resources}},
                     .isGenerated = true};
}

Result<BuildFile> buildFileFor(const Kustomization &kustomization, const SourceTree &tree, const Profile &profile,
                               const Scanner &scan)
{
    const Location pathLocation = kustomization.origin.of(u"spec.path"_s);
    const QString &folder = kustomization.folder;
    if (!tree.isFolder(folder)) {
        QString cause = tree.file(folder) ? u"is a file, and not a folder"_s : tree.whyAbsent(folder);
        if (!resolvePath({}, u"./"_s + kustomization.path))
            cause = u"leaves the source root, where Flux does not follow"_s;
        return failureAt(u"kustomization path not found: %1 %2."_s.arg(kustomization.path, cause), pathLocation);
    }
    const auto scanOwn = [&](const SourceTree &, const QString &) {
        QStringList paths = scan(tree, folder);
        paths.removeIf([&](const QString &path) { return kustomization.builtByOthers.contains(path); });
        return paths;
    };
    Result<BuildFile> file = findOrGenerate(tree, folder, scanOwn);
    if (!file)
        return file;
    if (file->isGenerated) {
        file->origin = {pathLocation};
        file->droppedKeys = skippedForTheirCase(tree, folder);
    }
    keepFromBeingEmpty(*file);

    const TextMap replacements{{u"namespace"_s, kustomization.targetNamespace},
                               {u"namePrefix"_s, kustomization.namePrefix},
                               {u"nameSuffix"_s, kustomization.nameSuffix}};
    for (const auto &[field, value] : replacements.asKeyValueRange()) {
        if (!value.isEmpty())
            file->fields[field] = value;
    }
    if (profile.isAtLeast29() && !kustomization.buildMetadata.isEmpty())
        file->fields[u"buildMetadata"] = QJsonArray::fromStringList(kustomization.buildMetadata);
    // Flux keeps the order of its input, where the kustomize command sorts by kind.
    if (!file->fields.value(u"sortOptions").isObject())
        file->fields[u"sortOptions"] = QJsonObject{{u"order"_s, u"fifo"_s}};
    addPatches(*file, kustomization);
    addImages(*file, kustomization, profile);
    return addComponents(*file, kustomization, tree).transform([&file] { return *file; });
}

bool isRemote(const QString &reference)
{
    static const QRegularExpression remote(
        uR"(\A([a-z][a-z0-9+.-]*://|git::|gh:|github\.com[/:]|[a-z0-9-]+@[^/]+:|git@))"_s,
        QRegularExpression::CaseInsensitiveOption);
    return reference.contains(remote);
}

} // namespace Pilothouse::Flux
