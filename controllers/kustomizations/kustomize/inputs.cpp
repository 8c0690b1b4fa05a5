#include "controllers/kustomizations/kustomize/inputs.h"

#include "controllers/kustomizations/kustomize/generator.h"
#include "core/base/parallel.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>
#include <QSet>

namespace Pilothouse::Flux {
namespace {

constexpr int maxNesting = 100;
/// With this many resources, a build file is worth every core.
constexpr qsizetype fewestParsedAhead = 8;
constexpr int levelsParsedAhead = 4;

/// Kustomize reads plugin configurations with Go's JSON rules, so their keys match in any case.
QStringList textsUnder(const QJsonValue &object, const QStringList &names)
{
    QStringList texts;
    for (const QString &key : object.toObject().keys()) {
        if (names.contains(key, Qt::CaseInsensitive))
            texts += object[key].isString() ? QStringList{object[key].toString()} : stringsOf(object[key]);
    }
    return texts;
}

/// A generator's file may have a key before its address.
QJsonValue localised(const QJsonValue &value, const TextMap &localPaths)
{
    if (value.isString()) {
        const QString text = value.toString();
        const QString address = text.section(u'=', 1);
        return localPaths.contains(address) ? text.chopped(address.size()) + localPaths.value(address)
                                            : localPaths.value(text, text);
    }
    QJsonArray items = value.toArray();
    for (QJsonValueRef item : items)
        item = localised(item, localPaths);
    QJsonObject members = value.toObject();
    for (QJsonValueRef member : members)
        member = localised(member, localPaths);
    if (value.isArray())
        return items;
    return value.isObject() ? members : value;
}

/// Reads and parses what the walk is about to come to. It leaves no footprint, and does nothing twice.
void parseAhead(const SourceTree &tree, const QString &folder, const QString &resource, int levels)
{
    const std::optional<QString> path = resolvePath(folder, resource);
    if (!path)
        return;
    const SourceFilePtr buildFile = tree.files().value(childPath(*path, BuildFile::names().first()));
    const SourceFilePtr file = buildFile ? buildFile : tree.files().value(*path);
    if (!file || file->wasRead())
        return;
    const Result<QList<Yaml::Document>> &documents = file->documents();
    if (!documents || !buildFile || levels == 0)
        return;
    for (const QString &inner : stringsOf(documents->value(0).value.toObject().value(u"resources")))
        parseAhead(tree, *path, inner, levels - 1);
}

class Walker
{
public:
    Walker(const SourceTree &tree, StopToken stop)
        : m_tree(tree)
        , m_stop(std::move(stop))
    {
    }

    Inputs run(const BuildFile &top)
    {
        visit(top, {});
        for (BuildFile &file : m_inputs.buildFiles) {
            if (!m_localPaths.contains(file.folder()))
                continue;
            file.fields = localised(file.fields, m_localPaths.value(file.folder())).toObject();
            if (m_inputs.files.contains(file.path))
                m_inputs.files.insert(file.path, fileHolding(compactJson(file.fields), file.origin.start.file));
        }
        return m_inputs;
    }

private:
    /// What a build file inherits from those around it.
    struct Layer
    {
        QString namespaceName;
        bool isInComponent = false;
        bool dropsHashes = false;
        int depth = 0;
        std::optional<QString> pluginFolder = {}; ///< Set while its resources are plugins, which run in that folder.
    };

    /// One path, as a build file gives it.
    struct Reference
    {
        QString text;
        QString folder;
        Location location;
    };

    /// For what fails in Flux too.
    void fail(const QString &message, const Location &location, Error::Kind kind = Error::Kind::Failed)
    {
        if (!m_inputs.fault)
            m_inputs.fault = errorAt(message, location, kind);
    }

    /// For what Flux may well build.
    void refuse(const QString &message, const Location &location) { fail(message, location, Error::Kind::Refused); }

    void visit(const BuildFile &file, Layer layer)
    {
        m_inputs.buildFiles.append(file);
        if (layer.namespaceName.isEmpty())
            layer.namespaceName = file.fields[u"namespace"].toString();
        layer.isInComponent = layer.isInComponent || file.isComponent();
        layer.dropsHashes = file.fields[u"generatorOptions"][u"disableNameSuffixHash"].toBool();
        ++layer.depth;
        const auto forEach = [&file](const QStringList &fields, const auto &handle) {
            for (const QString &field : fields) {
                for (int index = 0; const QJsonValue entry : file.fields[field].toArray()) {
                    const Location location = file.locate(u"%1[%2]"_s.arg(field).arg(index++));
                    const QString text = entry.isObject() ? entry[u"path"].toString() : entry.toString();
                    handle(entry, Reference{text, file.folder(), location});
                }
            }
        };

        if (layer.depth == 1)
            parseResourcesOf(file);
        forEach({u"resources"_s, u"bases"_s, u"components"_s},
                [&](const QJsonValue &, const Reference &reference) { visitResource(reference, layer); });
        forEach({u"crds"_s, u"configurations"_s, u"replacements"_s},
                [&](const QJsonValue &, const Reference &reference) { addYaml(reference); });
        forEach({u"patches"_s, u"patchesJson6902"_s, u"patchesStrategicMerge"_s},
                [&](const QJsonValue &entry, const Reference &reference) { visitPatch(entry, reference); });
        forEach({u"configMapGenerator"_s}, [&](const QJsonValue &entry, const Reference &reference) {
            visitGenerator(configMapKind, entry, reference, layer);
        });
        forEach({u"secretGenerator"_s}, [&](const QJsonValue &entry, const Reference &reference) {
            visitGenerator(secretKind, entry, reference, layer);
        });
        forEach({u"generators"_s, u"transformers"_s, u"validators"_s},
                [&](const QJsonValue &, const Reference &reference) { visitPlugins(reference, layer); });
        addYaml({file.fields[u"openapi"][u"path"].toString(), file.folder(), file.locate(u"openapi"_s)});
    }

    void parseResourcesOf(const BuildFile &file) const
    {
        const QStringList resources = stringsOf(file.fields[u"resources"]);
        if (resources.size() < fewestParsedAhead)
            return;
        onAllCores(resources.size(), [&](qsizetype i) {
            if (!m_stop.stop_requested())
                parseAhead(m_tree, file.folder(), resources[i], levelsParsedAhead);
        });
    }

    /// The path in the tree, or nothing once the reason has been noted.
    std::optional<QString> resolve(const Reference &reference)
    {
        if (m_stop.stop_requested())
            refuse(u"The render was stopped."_s, reference.location);
        if (reference.text.isEmpty() || m_stop.stop_requested())
            return std::nullopt;
        if (isRemote(reference.text))
            return resolveRemote(reference);
        const std::optional<QString> path = resolvePath(reference.folder, reference.text);
        if (!path) {
            fail(u"The path '%1' is not in or below the source root."_s.arg(reference.text), reference.location);
        } else if (!m_tree.contains(*path)) {
            fail(u"%1 %2."_s.arg(reference.text, m_tree.whyAbsent(*path)), reference.location);
        } else {
            return path;
        }
        return std::nullopt;
    }

    std::optional<QString> resolveRemote(const Reference &reference)
    {
        const RemoteBase base = RemoteBase::parse(reference.text, reference.location);
        const QString path = base.path.isEmpty() ? base.mountPoint() : childPath(base.mountPoint(), base.path);
        if (!m_tree.contains(base.mountPoint())) {
            m_inputs.lackedBases.append(base);
            return std::nullopt;
        }
        if (!m_tree.contains(path)) {
            fail(u"In the remote base, %1 %2."_s.arg(base.path, m_tree.whyAbsent(path)), reference.location);
            return std::nullopt;
        }
        const qsizetype depth = reference.folder.split(u'/', Qt::SkipEmptyParts).size();
        m_localPaths[reference.folder].insert(reference.text, u"../"_s.repeated(depth) + path);
        return path;
    }

    void noteDecryptable(const Reference &reference, const QString &name)
    {
        if (const std::optional<QString> path = resolvePath(reference.folder, reference.text))
            m_inputs.decryptable.insert(*path, name);
    }

    SourceFilePtr addFile(const Reference &reference)
    {
        const std::optional<QString> path = resolve(reference);
        if (!path)
            return nullptr;
        SourceFilePtr file = m_tree.file(*path);
        if (!file || !file->bytes()) {
            fail(file ? file->bytes().error().message : u"%1 is a folder, and not a file."_s.arg(reference.text),
                 reference.location, file ? Error::Kind::Refused : Error::Kind::Failed);
            return nullptr;
        }
        m_inputs.files.insert(*path, file);
        return file;
    }

    /// Kustomize is the judge of syntax, but it would expand an alias bomb.
    SourceFilePtr checked(SourceFilePtr file, const Location &inlineAt = {})
    {
        const std::optional<Error> fault = file ? file->parseFault() : std::nullopt;
        if (fault && failedWith(file->documents(), Error::Kind::Refused))
            refuse(u"The YAML is too large to build: %1."_s.arg(fault->message),
                   file->origin().isEmpty() ? inlineAt : fault->location);
        return file;
    }

    SourceFilePtr addYaml(const Reference &reference) { return checked(addFile(reference)); }

    /// Some fields take either a path or the YAML itself.
    SourceFilePtr addYamlOrInline(const Reference &reference)
    {
        const SourceFilePtr text = fileHolding(reference.text.toUtf8(), {});
        const bool isInline = reference.text.contains(u'\n') || !text->manifests().value(0).json.isEmpty();
        return isInline ? checked(text, reference.location) : addYaml(reference);
    }

    void visitResource(const Reference &reference, const Layer &layer)
    {
        const std::optional<QString> path = resolve(reference);
        const QString key =
            u"%1\n%2\n%3"_s.arg(path.value_or(QString()), layer.namespaceName, layer.pluginFolder.value_or(u"/"_s));
        m_inputs.repeatsResource = m_inputs.repeatsResource || (path && m_visited.contains(key));
        if (!path || m_visited.contains(key))
            return;
        m_visited.insert(key);
        if (m_tree.isFolder(*path)) {
            visitFolder(*path, reference, layer);
        } else if (layer.pluginFolder) {
            addPlugins(addYaml(reference), {{}, *layer.pluginFolder, reference.location});
        } else if (const SourceFilePtr file = addYaml(reference)) {
            m_inputs.resourceFiles.append(file);
            const QList<Manifest> manifests = file->manifests();
            for (const Manifest &manifest : manifests)
                define({manifest}, layer);
            if (manifests.size() > 1 && file->isUtf16())
                refuse(u"It is saved as UTF-16, of which kustomize reads only the first document. Save it as UTF-8."_s,
                       manifests[1].origin.start);
        }
    }

    void visitFolder(const QString &folder, const Reference &reference, const Layer &layer)
    {
        if (BuildFile::pathsIn(m_tree, folder).isEmpty()) {
            fail(u"The folder %1 has no kustomization.yaml."_s.arg(reference.text), reference.location);
            return;
        }
        const Result<BuildFile> file = BuildFile::read(m_tree, folder);
        if (!file) {
            fail(file.error().message, file.error().location, file.error().kind);
            return;
        }
        m_inputs.files.insert(file->path, m_tree.file(file->path));
        const auto rewrites = [](const QString &field) {
            return field.startsWith(u"patches") || field == u"replacements" || field == u"transformers";
        };
        if (layer.pluginFolder && std::ranges::any_of(file->fields.keys(), rewrites))
            refuse(u"It patches plugins, so the files that they would read cannot be checked."_s, file->origin.start);
        if (layer.depth < maxNesting)
            visit(*file, layer);
        else
            refuse(u"Build files are nested more than %1 deep."_s.arg(maxNesting), reference.location);
    }

    void define(Definition definition, const Layer &layer)
    {
        if (!layer.namespaceName.isEmpty())
            definition.id.namespaceName = layer.namespaceName;
        definition.isInComponent = layer.isInComponent;
        m_inputs.definitions.append(definition);
    }

    void visitPatch(const QJsonValue &entry, const Reference &reference)
    {
        SourceFilePtr text = entry.isString() ? addYamlOrInline(reference) : addYaml(reference);
        if (const QString own = entry[u"patch"].toString(); !own.isEmpty())
            text = checked(fileHolding(own.toUtf8(), {}), reference.location);
        if (entry.isObject() && !reference.text.isEmpty())
            noteDecryptable(reference, reference.text);
        if (text)
            m_inputs.patches.append({text, entry[u"target"].toObject(), reference.location});
    }

    void visitGenerator(const GroupKind &type, const QJsonValue &entry, const Reference &at, const Layer &layer)
    {
        Definition definition;
        definition.id = {type, entry[u"namespace"].toString(), entry[u"name"].toString()};
        definition.origin = {at.location};
        definition.isGenerated = true;
        definition.hasHashInName = !layer.dropsHashes && !entry[u"options"][u"disableNameSuffixHash"].toBool();
        definition.origin.keyFiles = addGeneratorFiles(entry, at, type == secretKind);
        define(definition, layer);
    }

    /// Gives the origin of each key's file.
    QHash<QString, QString> addGeneratorFiles(const QJsonValue &generator, const Reference &at, bool isSecret)
    {
        QHash<QString, QString> keyFiles;
        QStringList values;
        QStringList assignments = textsUnder(generator, {u"literals"_s});
        for (const QString &source : textsUnder(generator, {u"files"_s})) {
            const Reference reference{source.section(u'=', -1), at.folder, at.location};
            const QString key = baseName(source.section(u'=', 0, 0));
            const SourceFilePtr file = addFile(reference);
            if (file)
                keyFiles.insert(key, file->origin());
            if (file && isSecret) {
                values.append(file->text());
                noteDecryptable(reference, key);
            }
        }
        for (const QString &source : textsUnder(generator, {u"envs"_s, u"env"_s})) {
            static const QRegularExpression ofKnownFormat(uR"(\.(ya?ml|json|ini)\z)"_s);
            const Reference reference{source, at.folder, at.location};
            if (const SourceFilePtr file = addFile(reference); file && isSecret) {
                assignments += file->text().split(u'\n');
                noteDecryptable(reference, source.contains(ofKnownFormat) ? source : u".env"_s);
            }
        }
        for (const QString &assignment : std::as_const(assignments))
            values.append(assignment.sliced(assignment.indexOf(u'=') + 1).trimmed());
        if (isSecret)
            m_inputs.generatedSecrets += values;
        return keyFiles;
    }

    void visitPlugins(const Reference &reference, Layer layer)
    {
        const std::optional<QString> path = resolvePath(reference.folder, reference.text);
        layer.pluginFolder = reference.folder;
        if (path && m_tree.isFolder(*path))
            visitResource(reference, layer);
        else
            addPlugins(addYamlOrInline(reference), reference);
    }

    void addPlugins(const SourceFilePtr &file, const Reference &at)
    {
        if (!file)
            return;
        if (const std::optional<Error> fault = file->parseFault())
            fail(u"The plugin is not valid YAML: "_s + fault->message,
                 file->origin().isEmpty() ? at.location : fault->location);
        for (const Manifest &plugin : file->manifests()) {
            m_inputs.plugins.append(plugin);
            const Location location = file->origin().isEmpty() ? at.location : plugin.origin.start;
            QStringList paths = textsUnder(plugin.json, {u"path"_s, u"paths"_s, u"targetFilePath"_s});
            for (const QString &text : textsUnder(plugin.json, {u"patch"_s, u"patches"_s, u"jsonOp"_s}))
                checked(fileHolding(text.toUtf8(), {}), location);
            for (const QString &key : plugin.json.keys().filter(u"replacements"_s, Qt::CaseInsensitive)) {
                for (const QJsonValue replacement : plugin.json[key].toArray())
                    paths += textsUnder(replacement, {u"path"_s});
            }
            for (const QString &path : std::as_const(paths))
                addYamlOrInline({path, at.folder, location});
            addGeneratorFiles(plugin.json, {{}, at.folder, location}, plugin.id.type.kind == u"SecretGenerator");
        }
    }

    const SourceTree &m_tree;
    StopToken m_stop;
    QSet<QString> m_visited;
    QHash<QString, TextMap> m_localPaths; ///< By folder and address.
    Inputs m_inputs;
};

} // namespace

Inputs Inputs::of(const BuildFile &top, const SourceTree &tree, const StopToken &stop)
{
    return Walker(tree, stop).run(top);
}

Location Inputs::find(const QString &text, const Location &near) const
{
    QList<SourceFilePtr> candidates = files.values();
    std::ranges::stable_partition(candidates,
                                  [&near](const SourceFilePtr &file) { return file->origin() == near.file; });
    for (const SourceFilePtr &file : std::as_const(candidates)) {
        const QStringList lines = file->text().split(u'\n');
        for (int line = file->origin() == near.file ? std::max(near.line, 1) : 1; line <= lines.size(); ++line) {
            if (lines[line - 1].contains(text) && !lines[line - 1].trimmed().startsWith(u'#'))
                return {file->origin(), line};
        }
    }
    return near;
}

} // namespace Pilothouse::Flux
