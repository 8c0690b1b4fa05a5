#include "controllers/kustomizations/checkout/catalog.h"

#include "controllers/kustomizations/checkout/declarations.h"
#include "controllers/kustomizations/checkout/entrybuild.h"
#include "controllers/kustomizations/checkout/scan.h"
#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "core/base/parallel.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// \a written, with its Kustomizations and sources as \a built has them. No value if that changes none.
std::optional<QList<Definition>> asBuilt(const QList<Definition> &written, const Output &built)
{
    QList<Definition> definitions;
    for (const KustomizationPtr &child : built.children)
        definitions.append({Manifest(child->json, child->origin)});
    for (const RenderedObject &object : built.objects) {
        if (object.id.type.group == sourceGroup || object.id.type == artifactGeneratorKind)
            definitions.append({object});
    }

    QHash<ObjectId, QJsonValue> specs;
    for (const Definition &definition : written)
        specs.insert(definition.id, definition.json[u"spec"]);
    bool isChanged = false;
    QSet<QString> replaced;
    for (const Definition &definition : std::as_const(definitions)) {
        isChanged = isChanged || specs.value(definition.id) != definition.json[u"spec"];
        replaced.insert(definition.origin.start.text());
    }
    for (const Definition &definition : written) {
        if (!replaced.contains(definition.origin.start.text()))
            definitions.append(definition);
    }
    return isChanged ? std::optional(definitions) : std::nullopt;
}

class Discovery
{
public:
    /// Follows the Kustomizations among \a definitions, which are those of the \a entry, to all that they lead to.
    Discovery(const Checkout &checkout, Sources &sources, const Inputs &entry, const QList<Definition> &definitions,
              StopToken stop)
        : m_checkout(checkout)
        , m_sources(sources)
        , m_entry(entry)
        , m_stop(std::move(stop))
    {
        addEntryLevel(definitions);
        followAll();
        // Where the Flux Operator builds the entry, nobody applies one by hand.
        if (const QList<Definition> unlisted = unlistedBeside(); !unlisted.isEmpty() && !isOperatorsEntry())
            addEntryLevel(unlisted);
        followAll();
        chooseEntryLevelParents();
    }

    /// Builds the entry as Flux would, but for what other Kustomizations build of a folder that has no build file.
    [[nodiscard]] Job entryJob() const
    {
        SourceTreePtr tree = m_sources.resolve(Sources::bootstrap(), m_catalog.sourceDefinitions).tree;
        QString folder = pathBelow(m_checkout.entry, m_checkout.root);
        // One that is not in the source is applied by hand.
        if (!isWithin(m_checkout.entry, m_checkout.root) || (!tree->isFolder(folder) && !isOperatorsEntry())) {
            tree = m_checkout.tree;
            folder = m_checkout.entry;
        }
        const auto isOther = [this](const ObjectId &reader) { return !surroundsEntry(reader); };
        QSet<QString> builtByOthers;
        for (const QString &path : scanAsFlux(*tree, folder)) {
            if (std::ranges::any_of(readersOf(*tree, path), isOther))
                builtByOthers.insert(path);
        }

        QString name = fluxNamespace;
        while (m_catalog.kustomizations.contains({kustomizationKind, fluxNamespace, name}))
            name += u"-entry"_s;
        const QString place = BuildFile::pathsIn(*m_checkout.tree, m_checkout.entry).value(0, m_checkout.entry);
        return {impliedKustomization(name, folder, {place.isEmpty() ? u"."_s : place}, builtByOthers), tree, {}};
    }

    Catalog finish(Builder *builder, const Result<Inputs> &scanned)
    {
        const Job job = entryJob();
        if (m_checkout.tree->isFolder(m_checkout.entry) && isLeftToBuild(job)
            && (!m_entryLevel.isEmpty() || isOperatorsEntry())) {
            if (builder)
                m_catalog.entryOutput = std::make_shared<const Output>(buildEntry(job, *builder, m_stop));
            addImplied(job);
        }
        QList<Error> faults = scanned ? unreadFluxFiles(m_entry) : QList{scanned.error()};
        if (m_entry.fault && !m_entry.buildFiles.first().isGenerated && !faults.contains(*m_entry.fault))
            faults.append(*m_entry.fault);
        faults.removeIf([this](const Error &fault) { return m_readers.contains(fault.location.file); });
        m_catalog.faults = faults;
        return m_catalog;
    }

private:
    static QList<Error> unreadFluxFiles(const Inputs &entry)
    {
        QList<Error> faults;
        for (const SourceFilePtr &file : entry.resourceFiles) {
            const std::optional<Error> fault = file->faultForKustomize();
            if (fault && file->text().contains(u"fluxcd.io/"))
                faults.append(errorAt(u"It cannot be read as YAML: %1."_s.arg(fault->message), fault->location));
        }
        return faults;
    }

    void addEntryLevel(const QList<Definition> &definitions)
    {
        const qsizetype before = m_unscanned.size();
        add(Scan::of(definitions), std::nullopt);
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

    void add(const Scan &scan, const std::optional<ObjectId> &owner)
    {
        for (const KustomizationPtr &kustomization : scan.kustomizations)
            addKustomization(kustomization, owner);
        for (const Definition &definition : scan.indexed)
            addToIndex(definition, owner);
    }

    void addKustomization(const KustomizationPtr &kustomization, const std::optional<ObjectId> &owner)
    {
        if (!m_catalog.kustomizations.contains(kustomization->id)) {
            m_catalog.kustomizations.insert(kustomization->id, {kustomization, owner});
            m_unscanned.append(kustomization->id);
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
        while (!m_unscanned.isEmpty() && !m_stop.stop_requested()) {
            const auto isKnown = [&](const ObjectId &id) {
                return m_sources.knows(sourceOf(id), m_catalog.sourceDefinitions);
            };
            const qsizetype known = std::ranges::stable_partition(m_unscanned, isKnown).begin() - m_unscanned.begin();
            const QList<ObjectId> generation = known > 0 ? m_unscanned.first(known) : m_unscanned;
            m_unscanned.remove(0, generation.size());

            // Parsing is most of the time that an unchanged checkout takes, so it gets every core.
            std::vector<Scan> found(generation.size());
            QList<Prediction> predictions;
            for (const ObjectId &id : generation) {
                Prediction &prediction = m_catalog.kustomizations[id];
                prediction.tree = m_sources.resolve(sourceOf(id), m_catalog.sourceDefinitions).tree;
                predictions.append(prediction);
            }
            onAllCores(generation.size(), [&](qsizetype i) {
                if (const Prediction &prediction = predictions.at(i); prediction.tree && !m_stop.stop_requested())
                    found[i] = Scan::of(*prediction.kustomization, *prediction.tree, m_stop);
            });
            for (qsizetype i = 0; i < generation.size(); ++i)
                record(m_catalog.kustomizations[generation[i]], found[i]);
        }
    }

    void record(Prediction &prediction, const Scan &scan)
    {
        const ObjectId id = prediction.kustomization->id;
        prediction.reads = scan.reads;
        for (const QString &file : scan.reads)
            m_readers[file].append(id);
        add(scan, id);
    }

    /// People apply the first Kustomization by hand, and so often leave it out of the build file beside it.
    [[nodiscard]] QList<Definition> unlistedBeside() const
    {
        QList<Definition> unlisted;
        for (const BuildFile &file : m_entry.buildFiles) {
            if (file.isGenerated || file.isComponent() || m_readers.contains(file.path)
                || !isWithin(file.path, m_checkout.entry))
                continue;
            for (const QString &path : scanForDiscovery(*m_checkout.tree, file.folder())) {
                const SourceFilePtr neighbour = m_checkout.tree->file(path);
                if (!neighbour || parentPath(path) != file.folder() || m_entry.files.contains(path))
                    continue;
                for (const Manifest &manifest : neighbour->manifests()) {
                    if (manifest.id.type == kustomizationKind)
                        unlisted.append({manifest});
                }
            }
        }
        return unlisted;
    }

    [[nodiscard]] bool isOperatorsEntry() const
    {
        QList<Manifest> manifests = fluxManifestsIn(*m_checkout.tree, m_stop);
        manifests.removeIf(Kustomization::isOne);
        return declaredEntries(manifests, *m_checkout.tree).contains(m_checkout.entry);
    }

    /// Of a file, or of a folder's build file.
    [[nodiscard]] QList<ObjectId> readersOf(const SourceTree &tree, const QString &path) const
    {
        const SourceFilePtr file = tree.file(BuildFile::pathsIn(tree, path).value(0, path));
        return file ? m_readers.value(file->origin()) : QList<ObjectId>();
    }

    [[nodiscard]] bool surroundsEntry(const ObjectId &id) const
    {
        const Kustomization &kustomization = *m_catalog.kustomizations.constFind(id)->kustomization;
        return kustomization.source.value_or(Sources::bootstrap()).type != externalArtifactKind
               && isWithin(m_checkout.entry, childPath(m_checkout.root, kustomization.folder));
    }

    /// Whether the entry holds anything that no Kustomization builds.
    [[nodiscard]] bool isLeftToBuild(const Job &job) const
    {
        const Kustomization &implied = *job.kustomization;
        if (!BuildFile::pathsIn(*job.tree, implied.folder).isEmpty())
            return readersOf(*job.tree, implied.folder).isEmpty();
        if (!job.tree->isFolder(implied.folder))
            return true;
        QStringList rest = scanAsFlux(*job.tree, implied.folder);
        rest.removeIf([&implied](const QString &path) { return implied.builtByOthers.contains(path); });
        // Whoever reads one of these builds the whole folder, though discovery passes over some of it.
        const auto isRead = [&](const QString &path) { return !readersOf(*job.tree, path).isEmpty(); };
        return !rest.isEmpty() && std::ranges::none_of(rest, isRead);
    }

    void addImplied(const Job &job)
    {
        const ObjectId &id = job.kustomization->id;
        Prediction implied{job.kustomization, std::nullopt, job.tree};
        const Result<BuildFile> top = buildFileFor(*job.kustomization, *job.tree, {});
        Inputs inputs = top ? Inputs::of(*top, *job.tree, m_stop) : Inputs();
        // One bad file need not stop the rest: what no build file comes near is certain to be as it is written.
        QSet<QString> certain;
        if (m_catalog.entryOutput && m_catalog.entryOutput->failure && inputs.buildFiles.value(0).isGenerated) {
            for (const QString &path : scanAsFlux(*job.tree, job.kustomization->folder)) {
                if (const SourceFilePtr file = job.tree->file(path))
                    certain.insert(file->origin());
            }
        }
        inputs.definitions.removeIf(
            [&certain](const Definition &definition) { return certain.contains(definition.origin.start.file); });
        record(implied, Scan::of(*job.kustomization, *job.tree, inputs));
        m_catalog.kustomizations.insert(id, implied);
        for (const ObjectId &childId : std::as_const(m_entryLevel)) {
            Prediction &child = m_catalog.kustomizations[childId];
            const QString &file = child.kustomization->origin.start.file;
            if (!child.parent && implied.reads.contains(file) && !certain.contains(file))
                child.parent = id;
        }
        followAll();
    }

    /// The bootstrap Kustomization reads its own file, and two on one path read each other's. Neither has a parent.
    void chooseEntryLevelParents()
    {
        const QSet<ObjectId> entryLevel(m_entryLevel.cbegin(), m_entryLevel.cend());
        for (const ObjectId &id : std::as_const(m_entryLevel)) {
            Prediction &child = m_catalog.kustomizations[id];
            QList<ObjectId> readers = m_readers.value(child.kustomization->origin.start.file);
            if (readers.contains(id))
                continue;
            readers.removeIf(
                [&](const ObjectId &reader) { return !entryLevel.contains(reader) || descendsFrom(reader, id); });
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
    const Inputs &m_entry;
    StopToken m_stop;
    Catalog m_catalog;
    QList<ObjectId> m_entryLevel;
    QList<ObjectId> m_unscanned;
    QHash<QString, QList<ObjectId>> m_readers; ///< By the origin of each file.
};

} // namespace

Catalog Catalog::discover(const Checkout &checkout, Sources &sources, Builder *builder, const StopToken &stop)
{
    const Result<Inputs> scanned = checkout.scanEntry(stop);
    const Inputs entry = scanned.value_or(Inputs());
    const Sources untouched = sources;
    Discovery asWritten(checkout, sources, entry, entry.definitions, stop);
    std::optional<QList<Definition>> patched;
    if (builder && transforms(entry))
        patched = asBuilt(entry.definitions, buildEntry(asWritten.entryJob(), *builder, stop));
    if (!patched)
        return asWritten.finish(builder, scanned);
    sources = untouched;
    return Discovery(checkout, sources, entry, *patched, stop).finish(builder, scanned);
}

std::optional<Prediction> Catalog::entryBuildOf(const ObjectId &id) const
{
    const Prediction root = kustomizations.value(id);
    const Prediction builder = kustomizations.value(root.parent.value_or(id));
    if (!builder.tree)
        return std::nullopt;
    const bool isEntry =
        root.parent ? builder.kustomization->isImplied : root.reads.contains(root.kustomization->origin.start.file);
    return isEntry ? std::optional(builder) : std::nullopt;
}

} // namespace Pilothouse::Flux
