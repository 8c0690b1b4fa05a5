#include "controllers/kustomizations/render/catalog.h"

#include "controllers/kustomizations/build/generator.h"
#include "controllers/kustomizations/source/artifactgenerator.h"

#include <QThreadPool>

namespace Pilothouse::Flux {
namespace {

bool isIndexed(const GroupKind &type)
{
    return type == configMapKind || type == secretKind || type == helmReleaseKind || type == artifactGeneratorKind
           || type.group == sourceGroup;
}

/// Those in components are nearly always templates.
KustomizationPtr predicted(const Definition &definition)
{
    if (definition.isInComponent || !Kustomization::isOne(definition))
        return nullptr;
    return std::make_shared<Kustomization>(definition);
}

class Discovery
{
public:
    Discovery(const Checkout &checkout, Sources &sources)
        : m_checkout(checkout)
        , m_sources(sources)
    {
    }

    Catalog run()
    {
        const Checked<Inputs> scanned = m_checkout.scanEntry();
        const Inputs entry = scanned.value_or(Inputs());
        addEntryLevel(entry.definitions);
        followAll();
        addEntryLevel(unlistedBeside(entry));
        followAll();
        addEntryLevel(impliedBootstrap(entry));
        followAll();
        chooseEntryLevelParents();

        QList<Problem> faults = scanned ? unreadFluxFiles(entry) : QList{scanned.error()};
        if (entry.fault && !entry.buildFiles.first().isGenerated && !faults.contains(*entry.fault))
            faults.append(*entry.fault);
        faults.removeIf([this](const Problem &fault) { return m_readers.contains(fault.location.file); });
        m_catalog.faults = faults;
        return m_catalog;
    }

private:
    static QList<Problem> unreadFluxFiles(const Inputs &entry)
    {
        QList<Problem> faults;
        for (const SourceFilePtr &file : entry.resourceFiles) {
            const std::optional<Problem> fault = file->faultForKustomize();
            if (fault && file->text().contains(u"fluxcd.io/"))
                faults.append({u"It cannot be read as YAML: %1."_s.arg(fault->message), fault->location});
        }
        return faults;
    }

    void addEntryLevel(const QList<Definition> &definitions)
    {
        const qsizetype before = m_unscanned.size();
        add(definitions, std::nullopt);
        m_entryLevel += m_unscanned.sliced(before);
        // The bootstrap Kustomization, and any that applies its own file and its source's, must come from this
        // repository.
        for (const ObjectId &id : std::as_const(m_entryLevel)) {
            const Kustomization &kustomization = *m_catalog.kustomizations[id].kustomization;
            const QString folder = childPath(m_checkout.root, kustomization.folder);
            const ObjectId source = kustomization.source.value_or(Sources::bootstrap());
            const QString sourceFile = m_catalog.sourceDefinitions.value(source).origin.start.file;
            const bool appliesBoth = !kustomization.folder.isEmpty()
                                     && isWithin(kustomization.origin.start.file, folder)
                                     && isWithin(sourceFile, folder);
            if (source.type != externalArtifactKind && (appliesBoth || id.name == fluxNamespace))
                m_sources.addHome(source);
            m_sources.addEntryLevel(source);
        }
    }

    void add(const QList<Definition> &definitions, const std::optional<ObjectId> &owner)
    {
        for (Definition definition : definitions) {
            if (definition.id.namespaceName.isEmpty())
                definition.id.namespaceName = fluxNamespace;
            if (const KustomizationPtr kustomization = predicted(definition))
                addKustomization(kustomization, owner);
            else if (isIndexed(definition.id.type))
                addToIndex(definition, owner);
        }
    }

    void addKustomization(const KustomizationPtr &kustomization, const std::optional<ObjectId> &owner)
    {
        const auto known = m_catalog.kustomizations.constFind(kustomization->id);
        if (known == m_catalog.kustomizations.cend()) {
            m_catalog.kustomizations.insert(kustomization->id, {kustomization, owner});
            m_unscanned.append(kustomization->id);
        } else if (!owner && known->kustomization->origin.start != kustomization->origin.start) {
            m_catalog.definedTwice.append(kustomization->id);
        }
    }

    void addToIndex(const Definition &definition, const std::optional<ObjectId> &owner)
    {
        const auto known = m_catalog.index.find(definition.id);
        if (known == m_catalog.index.end()) {
            m_catalog.index.insert(definition.id, {definition, owner});
            m_catalog.sourceDefinitions.add(definition);
        } else if (!known->owner && known->definition.origin.start == definition.origin.start) {
            known->owner = owner;
        }
    }

    /// A generation at a time. One whose source is not defined goes last, since another's folder may yet define it.
    void followAll()
    {
        const auto sourceOf = [this](const ObjectId &id) {
            return m_catalog.kustomizations[id].kustomization->source.value_or(Sources::bootstrap());
        };
        while (!m_unscanned.isEmpty()) {
            const auto isKnown = [&](const ObjectId &id) {
                return m_sources.knows(sourceOf(id), m_catalog.sourceDefinitions);
            };
            const qsizetype known = std::ranges::stable_partition(m_unscanned, isKnown).begin() - m_unscanned.begin();
            const QList<ObjectId> generation = known > 0 ? m_unscanned.first(known) : m_unscanned;
            m_unscanned.remove(0, generation.size());

            // Parsing is most of the time that an unchanged checkout takes, so it gets every core.
            std::vector<Inputs> found(generation.size());
            QThreadPool pool;
            for (qsizetype i = 0; const ObjectId &id : generation) {
                Prediction &prediction = m_catalog.kustomizations[id];
                prediction.tree = m_sources.resolve(sourceOf(id), m_catalog.sourceDefinitions).tree;
                pool.start([prediction, &inputs = found[i++]] { inputs = scan(prediction); });
            }
            pool.waitForDone();
            for (qsizetype i = 0; i < generation.size(); ++i)
                record(m_catalog.kustomizations[generation[i]], found[i]);
        }
    }

    static Inputs scan(const Prediction &prediction)
    {
        if (!prediction.tree)
            return {};
        const Checked<BuildFile> top = buildFileFor(*prediction.kustomization, *prediction.tree, {}, scanForDiscovery);
        return top ? Inputs::of(*top, *prediction.tree, true) : Inputs();
    }

    void record(Prediction &prediction, const Inputs &inputs)
    {
        const Kustomization &kustomization = *prediction.kustomization;
        const SourceTreePtr &tree = prediction.tree;
        if (!tree)
            return;
        for (const QString &path : BuildFile::pathsIn(*tree, kustomization.folder))
            prediction.reads.insert(tree->file(path)->origin());
        for (const SourceFilePtr &file : inputs.files)
            prediction.reads.insert(file->origin());
        for (const QString &file : std::as_const(prediction.reads))
            m_readers[file].append(kustomization.id);
        if (kustomization.remoteCluster.isEmpty())
            add(inputs.definitions, kustomization.id);
    }

    /// People apply the first Kustomization by hand, and so often leave it out of the build file beside it.
    [[nodiscard]] QList<Definition> unlistedBeside(const Inputs &entry) const
    {
        QList<Definition> unlisted;
        for (const BuildFile &file : entry.buildFiles) {
            if (file.isGenerated || file.isComponent() || m_readers.contains(file.path)
                || !isWithin(file.path, m_checkout.entry))
                continue;
            for (const QString &path : scanForDiscovery(*m_checkout.tree, file.folder())) {
                const SourceFilePtr neighbour = m_checkout.tree->file(path);
                if (!neighbour || parentPath(path) != file.folder() || entry.files.contains(path))
                    continue;
                for (const Manifest &manifest : neighbour->manifests()) {
                    if (manifest.id.type == kustomizationKind)
                        unlisted.append({manifest});
                }
            }
        }
        return unlisted;
    }

    /// The Flux Operator makes the first Kustomization itself. It matters if building the entry changes what is in it.
    [[nodiscard]] QList<Definition> impliedBootstrap(const Inputs &entry) const
    {
        const auto transforms = [](const BuildFile &file) {
            static const QStringList inert{u"apiVersion"_s, u"kind"_s, u"resources"_s, u"namespace"_s};
            return std::ranges::any_of(file.fields.keys(), [](const QString &key) { return !inert.contains(key); });
        };
        const auto culprit = std::ranges::find_if(entry.buildFiles, transforms);
        if (culprit == entry.buildFiles.end() || m_entryLevel.isEmpty() || !isWithin(m_checkout.entry, m_checkout.root)
            || m_readers.contains(culprit->origin.start.file) || entry.buildFiles.first().isGenerated)
            return {};
        const QJsonObject json{
            {u"apiVersion"_s, QString(kustomizationKind.group + u"/v1"_s)},
            {u"kind"_s, kustomizationKind.kind},
            {u"metadata"_s, QJsonObject{{u"name"_s, fluxNamespace}}},
            {u"spec"_s, QJsonObject{{u"path"_s, QString(u"./"_s + pathBelow(m_checkout.entry, m_checkout.root))}}}};
        return {{Manifest(json, {entry.buildFiles.first().origin.start})}};
    }

    /// The bootstrap Kustomization reads its own file, and two on one path read each other's. Neither has a parent.
    void chooseEntryLevelParents()
    {
        for (const ObjectId &id : std::as_const(m_entryLevel)) {
            Prediction &child = m_catalog.kustomizations[id];
            QList<ObjectId> readers = m_readers.value(child.kustomization->origin.start.file);
            if (readers.contains(id))
                continue;
            readers.removeIf(
                [&](const ObjectId &reader) { return !m_entryLevel.contains(reader) || descendsFrom(reader, id); });
            const auto claim = [this](const ObjectId &reader) {
                return m_catalog.kustomizations[reader].kustomization->folder.size();
            };
            if (!readers.isEmpty())
                child.parent = std::ranges::max(readers, {}, claim);
        }
    }

    [[nodiscard]] bool descendsFrom(const ObjectId &id, const ObjectId &ancestor) const
    {
        const std::optional<ObjectId> parent = m_catalog.kustomizations.value(id).parent;
        return id == ancestor || (parent && descendsFrom(*parent, ancestor));
    }

    const Checkout &m_checkout;
    Sources &m_sources;
    Catalog m_catalog;
    QList<ObjectId> m_entryLevel;
    QList<ObjectId> m_unscanned;
    QHash<QString, QList<ObjectId>> m_readers; ///< By the origin of each file.
};

} // namespace

Catalog Catalog::discover(const Checkout &checkout, Sources &sources)
{
    return Discovery(checkout, sources).run();
}

} // namespace Pilothouse::Flux
