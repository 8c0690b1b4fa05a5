#include "controllers/kustomizations/survey/survey.h"

#include "controllers/kustomizations/survey/makers.h"
#include "controllers/kustomizations/survey/readiness.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <ranges>

namespace Pilothouse::Flux {
namespace {

using Entry = Survey::Entry;
using Standing = Survey::Standing;

constexpr qsizetype maxKustomizations = 20'000;
/// A bootstrap Kustomization may patch itself, and one with a targetNamespace moves itself once. More is a runaway.
constexpr int maxSelfEmissions = 3;

/// How long a Kustomization holds out for a source or variables that no render has emitted.
enum class WaitPolicy {
    Always,
    WhileProducerMayRun, ///< Nothing else is under way.
    Never,
};

class Schedule
{
public:
    Schedule(World &world, const Extent &extent, const Outputs &outputs, QSet<ObjectId> inCycles, StopToken stop)
        : m_world(world)
        , m_catalog(world.catalog)
        , m_extent(extent)
        , m_outputs(outputs)
        , m_sources(world.sources)
        , m_inCycles(std::move(inCycles))
        , m_stop(std::move(stop))
        , m_makers(world, extent, outputs, m_survey)
    {
        m_survey.sourceDefinitions = m_catalog.sourceDefinitions;
    }

    Survey run()
    {
        for (const Indexed &indexed : m_catalog.index) {
            if (!indexed.owner && !indexed.definition.isGenerated)
                publish({RenderedObject{indexed.definition}});
        }
        for (const Prediction &prediction : m_catalog.kustomizations) {
            if (!prediction.parent)
                admit(prediction.kustomization, nullptr, Standing::Emitted);
        }
        do
            drain();
        while (takeNextStep());
        while (adoptUnemitted(true)) {}
        m_survey.wanted.remotes = m_sources.remotes().lacking;
        return m_survey;
    }

private:
    /// For when all else waits. The steps give up on more and more, and any may make what a later one would miss.
    bool takeNextStep()
    {
        using enum Makers::WaitFor;
        if (publishCopies() || make(Everything))
            return true;
        if (release(WaitPolicy::WhileProducerMayRun) || adoptUnemitted(false))
            return true;
        if (make(AnyProvider) || make(NamedObjects))
            return true;
        return release(WaitPolicy::Never) || make(RequiredObjects) || make(Nothing);
    }

    [[nodiscard]] bool isUnderWay() const
    {
        return !m_survey.wanted.isEmpty() || !m_sources.remotes().lacking.isEmpty();
    }

    Entry &admit(const KustomizationPtr &kustomization, const Entry *parent, Standing standing)
    {
        Entry &entry = m_survey.entries[kustomization->id];
        entry.id = kustomization->id;
        entry.kustomization = kustomization;
        entry.remoteCluster = kustomization->remoteCluster;
        entry.location = kustomization->origin.start;
        entry.standing = standing;
        entry.parent = parent ? std::optional(parent->id) : std::nullopt;
        entry.isOrphan = standing == Standing::Orphaned;
        entry.isDormant = m_extent.resumes && (kustomization->suspended || (parent && parent->isDormant));
        m_writtenAt.insert({entry.location.file, entry.location.line}, entry.id);
        if (standing == Standing::Emitted)
            m_agenda.append(entry.id);
        return entry;
    }

    /// The entry that a predicted Kustomization has become, perhaps under another name.
    Entry *entryFor(const ObjectId &predicted)
    {
        auto found = m_survey.entries.find(predicted);
        if (found == m_survey.entries.end()) {
            const Location &place = m_catalog.kustomizations.constFind(predicted)->kustomization->origin.start;
            found = m_survey.entries.find(m_writtenAt.value({place.file, place.line}));
        }
        return found == m_survey.entries.end() ? nullptr : &*found;
    }

    void close(Entry &entry, State state, const QString &message = {})
    {
        entry.isOpen = false;
        entry.state = state;
        entry.message = message;
        m_agenda += m_waiters.take(entry.id);
    }

    void closeFor(Entry &entry, State state, const Error &cause)
    {
        close(entry, state);
        entry.fail(state, cause);
    }

    void publish(const Survey::Published &object)
    {
        const Manifest &manifest = object.manifest;
        for (const ObjectId &source : m_survey.sourceDefinitions.add(manifest))
            m_agenda += m_waiters.take(source);
        const GroupKind &type = manifest.id.type;
        const bool isOfUse = type == configMapKind || type == secretKind || type == helmReleaseKind
                             || type == inputProviderKind || type.group == sourceGroup;
        if (!isOfUse)
            return;
        if (Survey::Published &known = m_survey.published[manifest.id]; !known.producer) {
            known = object;
            m_agenda += m_waiters.take(manifest.id);
        }
    }

    /// What a Kustomization or a maker has rendered takes effect.
    void emitFrom(const Row &producer)
    {
        // What goes to another cluster is nothing to this one's Flux.
        if (!producer.remoteCluster.isEmpty())
            return;
        const std::optional<ObjectId> maker = producer.isMaker() ? std::optional(producer.id) : std::nullopt;
        const Entry &owner = m_survey.entries[maker ? producer.parent.value_or(ObjectId()) : producer.id];
        // Data first, so that a child never starts ahead of its variables.
        for (RenderedObject object : producer.output->objects) {
            if (object.id.type == configMapKind || object.id.type == secretKind)
                object.json = object.unmasked;
            if (producer.id.type == helmReleaseKind)
                object = object.inItsNamespace();
            m_makers.note(object, producer);
            if (maker && originalOf(object))
                m_copies.append({object, owner.id, maker});
            else
                publish({object, owner.id, maker});
        }
        for (const KustomizationPtr &child : producer.output->children) {
            if (!m_survey.entries.contains(child->id)) {
                Entry &entry = admit(child, &owner, Standing::Emitted);
                entry.maker = maker;
                entry.isDormant = entry.isDormant || producer.isDormant;
            }
        }
    }

    /// Each waits for its original.
    bool publishCopies()
    {
        bool hasMoved = false;
        for (Survey::Published copy : std::exchange(m_copies, {})) {
            const ObjectId id = originalOf(copy.manifest).value_or(ObjectId());
            const RenderedObject original = m_survey.published.value(id, {{m_world.clusterObjects.value(id)}}).manifest;
            if (original.json.isEmpty()) {
                m_copies.append(copy);
                continue;
            }
            for (const QString &field : {u"data"_s, u"stringData"_s})
                copy.manifest.json.insert(field, original.json[field]);
            copy.manifest.secretFields = original.secretFields;
            publish(copy);
            hasMoved = true;
        }
        return hasMoved;
    }

    bool make(Makers::WaitFor waitFor)
    {
        const QList<ObjectId> decided = m_stop.stop_requested() ? QList<ObjectId>() : m_makers.advance(waitFor);
        for (const ObjectId &id : decided) {
            if (const Survey::Maker &maker = m_survey.makers[id]; maker.state == State::Ready)
                emitFrom(maker);
        }
        return !decided.isEmpty();
    }

    void drain()
    {
        while (!m_agenda.isEmpty())
            attempt(m_survey.entries[m_agenda.takeFirst()], WaitPolicy::Always);
    }

    bool release(WaitPolicy policy)
    {
        bool hasMoved = false;
        for (const ObjectId &id : std::exchange(m_stalled, {}).keys()) {
            Entry &entry = m_survey.entries[id];
            const bool wasOpen = entry.isOpen;
            attempt(entry, policy);
            hasMoved = hasMoved || (wasOpen && !entry.isOpen);
            drain();
        }
        return hasMoved;
    }

    /// Those that files define and no render has emitted share their parent's fate.
    bool adoptUnemitted(bool isLastCall)
    {
        if (m_stop.stop_requested())
            return false;
        bool hasMoved = false;
        for (const Prediction &prediction : m_catalog.kustomizations) {
            const bool isAbsent = prediction.parent && !entryFor(prediction.kustomization->id);
            const Entry *parent = isAbsent ? entryFor(*prediction.parent) : nullptr;
            if (!parent)
                continue;
            const bool isOrphan = parent->standing == Standing::Orphaned || parent->state == State::Ready;
            if (!isLastCall && (isOrphan || parent->isOpen))
                continue;
            hasMoved = true;
            Entry &child = admit(prediction.kustomization, parent, isOrphan ? Standing::Orphaned : Standing::Withheld);
            if (isOrphan)
                close(child, State::Skipped,
                      u"Flux would never see it: its parent %1 does not emit it."_s.arg(parent->id.path()));
            else if (!parent->isOpen)
                shareFate(child, *parent);
        }
        return hasMoved;
    }

    void shareFate(Entry &child, const Entry &parent)
    {
        child.isUnfetched = parent.isUnfetched;
        if (isFailing(parent.state))
            close(child, State::Blocked);
        else if (parent.state == State::Suspended)
            close(child, State::Skipped, u"Its parent %1 is suspended."_s.arg(parent.id.path()));
        else
            close(child, parent.state, parent.state == State::Skipped ? parent.message : QString());
        if (parent.state == State::Skipped)
            child.output = parent.output;
    }

    void attempt(Entry &entry, WaitPolicy policy)
    {
        if (!entry.isOpen || m_stop.stop_requested())
            return;
        const Kustomization &kustomization = *entry.kustomization;
        const bool isUnchanged = m_extent.unchanged.contains(entry.id);
        if (!kustomization.slips.isEmpty() && !isUnchanged)
            closeFor(entry, State::Failed, kustomization.slips.first());
        else if (kustomization.suspended && !m_extent.resumes)
            close(entry, State::Suspended, u"suspended"_s);
        else if (m_inCycles.contains(entry.id))
            close(entry, State::Failed);
        else if (isUnchanged)
            close(entry, State::Skipped, u"unchanged"_s);
        else if (m_extent.isProbe)
            render(entry, policy, true);
        else if (const std::optional<bool> isCertain = awaitDependencies(entry))
            render(entry, policy, *isCertain);
    }

    /// No value if it must wait or has been closed. Otherwise, whether no dependency is still being rendered.
    std::optional<bool> awaitDependencies(Entry &entry)
    {
        bool isCertain = true;
        bool isBlocked = false;
        const Kustomization &kustomization = *entry.kustomization;
        for (const auto &[index, dependency] : std::views::enumerate(kustomization.dependsOn)) {
            const auto other = m_survey.entries.constFind(dependency.id);
            if (other == m_survey.entries.cend() || other->isOpen) {
                m_waiters[dependency.id].append(entry.id);
                return std::nullopt;
            }
            const bool hasFailed = isFailing(other->state) && !other->isUnfetched && !other->isDormant;
            isCertain = isCertain && other->state != State::Pending;
            if (dependency.readyExpr.isEmpty() || other->state == State::Pending) {
                isBlocked = isBlocked || hasFailed;
                continue;
            }
            const auto objection = objectionOf(dependency.readyExpr, kustomization, *other->kustomization, !hasFailed);
            if (!objection) {
                entry.satisfied.insert(dependency.id);
            } else if (hasFailed && objection->state == State::Blocked) {
                isBlocked = true;
            } else {
                const Location location = kustomization.origin.of(u"spec.dependsOn[%1].readyExpr"_s.arg(index));
                closeFor(entry, objection->state, errorAt(objection->message, location));
                return std::nullopt;
            }
        }
        if (isBlocked)
            close(entry, State::Blocked);
        return isBlocked ? std::nullopt : std::optional(isCertain);
    }

    void stall(const Entry &entry, const ObjectId &needed, WaitPolicy policy)
    {
        if (policy == WaitPolicy::Always)
            m_waiters[needed].append(entry.id);
        m_stalled.insert(entry.id, true);
    }

    /// No value if it must wait. What its own build makes is left out here, and found there.
    std::optional<QList<Manifest>> variableSources(const Entry &entry, WaitPolicy policy)
    {
        QList<Manifest> found;
        for (const VariableSource &reference : entry.kustomization->substituteFrom) {
            if (const auto published = m_survey.published.constFind(reference.id);
                published != m_survey.published.cend()) {
                found.append(published->manifest);
                continue;
            }
            const auto indexed = m_catalog.index.constFind(reference.id);
            const bool isIndexed = indexed != m_catalog.index.cend();
            const std::optional<ObjectId> owner = isIndexed ? indexed->owner : std::nullopt;
            const Entry *producer = owner ? entryFor(*owner) : nullptr;
            if (producer == &entry)
                continue;
            const bool mayYetRun = owner && (!producer || producer->isOpen);
            const bool isRequired = reference.id.type == configMapKind && !reference.optional;
            const bool isWithheld = producer && (producer->isOpen || isFailing(producer->state));
            if (policy == WaitPolicy::Always || (mayYetRun && policy != WaitPolicy::Never)
                || (isRequired && isWithheld)) {
                stall(entry, reference.id, policy);
                return std::nullopt;
            }
            // A file counts for nothing once its owner has been rendered, and has not emitted it.
            const bool isDropped = isRequired && producer && producer->state == State::Ready
                                   && !m_survey.published.contains({reference.id.type, {}, reference.id.name});
            if (isIndexed && !indexed->definition.isGenerated && !isDropped)
                found.append(indexed->definition);
            else if (m_world.clusterObjects.contains(reference.id))
                found.append(m_world.clusterObjects.value(reference.id));
        }
        return found;
    }

    void closeForWantOf(Entry &entry, const ObjectId &id, const Source &source)
    {
        entry.isUnfetched = source.isUnfetched;
        if (source.state == State::Pending || (source.isMissing && isUnderWay())) {
            close(entry, State::Pending);
        } else if (source.isMissing) {
            const QString message = u"Its source %1 was not found.%2 %3"_s.arg(
                id.text(), m_survey.sourceDefinitions.suggestionFor(id), source.message);
            closeFor(entry, State::Failed, errorAt(message, entry.kustomization->origin.of(u"spec.sourceRef"_s)));
        } else if (isFailing(source.state)) {
            close(entry, State::Blocked);
        } else {
            close(entry, State::Skipped,
                  u"Not rendered, for want of its source %1. %2"_s.arg(id.text(), source.message));
            entry.output = std::make_shared<const Output>(Output{.failure = errorAt(entry.message)});
        }
    }

    /// No value if it must wait or has been closed.
    std::optional<Job> jobFor(Entry &entry, WaitPolicy policy)
    {
        const Kustomization &kustomization = *entry.kustomization;
        if (!kustomization.source && kustomization.path.isEmpty()) {
            closeFor(entry, State::Failed, errorAt(u"It has neither a sourceRef nor a path."_s, entry.location));
            return std::nullopt;
        }
        if (kustomization.isImplied)
            return Job{entry.kustomization, m_catalog.kustomizations.value(entry.id).tree, {}, m_extent.isProbe};
        const ObjectId sourceId = kustomization.source.value_or(Sources::bootstrap());
        if (policy == WaitPolicy::Always && !m_sources.knows(sourceId, m_survey.sourceDefinitions)) {
            stall(entry, sourceId, policy);
            return std::nullopt;
        }
        entry.hasRemoteSource = m_sources.isRemote(sourceId, m_survey.sourceDefinitions);
        // Its file may not be what its Kustomization makes of it, so that is fetched from only when all else is done.
        if (entry.hasRemoteSource && !m_survey.published.contains(sourceId)
            && (policy != WaitPolicy::Never || isUnderWay())) {
            stall(entry, sourceId, policy);
            return std::nullopt;
        }
        const Source source = m_sources.resolve(sourceId, m_survey.sourceDefinitions);
        if (!source.tree) {
            closeForWantOf(entry, sourceId, source);
            return std::nullopt;
        }
        return variableSources(entry, policy).transform([&](const QList<Manifest> &variables) {
            return Job{entry.kustomization, source.tree, variables, m_extent.isProbe};
        });
    }

    /// Null if it is under way. \a job is given the remote bases that it turns out to need.
    OutputPtr outputOf(Job &job, Entry &entry)
    {
        const OutputPtr built = job.kustomization->isImplied ? m_catalog.entryOutput : nullptr;
        OutputPtr output = built ? built : outputAmong(m_outputs, m_world, job.key(), job);
        QList<RemoteBase> bases;
        for (int depth = 0; output && !output->lackedBases.isEmpty(); ++depth) {
            bases += output->lackedBases;
            const Result<SourceTreePtr> fetched =
                depth < maxRemoteBaseDepth
                    ? m_sources.remoteBases(bases)
                    : failureAt(u"Remote bases name others more than %1 deep."_s.arg(depth), bases.first().location);
            if (!fetched && isAwaited(fetched.error()))
                return nullptr;
            if (!fetched) {
                entry.isUnfetched = true;
                return std::make_shared<const Output>(Output{.failure = fetched.error()});
            }
            job.remoteBases = *fetched;
            output = m_outputs.value(job.key());
        }
        if (!output)
            m_survey.wanted.builds.append({job.key(), job});
        return output;
    }

    /// Builds start ahead of their dependencies to keep the cores busy, but an output counts only once it is certain.
    void render(Entry &entry, WaitPolicy policy, bool isCertain, int selfEmissions = 0)
    {
        std::optional<Job> job = jobFor(entry, policy);
        if (!job)
            return;
        // While builds are under way, quiescence is only apparent.
        const bool isGuess = policy != WaitPolicy::Always && isUnderWay();
        const OutputPtr output = outputOf(*job, entry);
        if (!output || isGuess || !isCertain) {
            close(entry, State::Pending);
            return;
        }
        entry.output = output;
        entry.job = *job;
        entry.ingredients = job->variablesDigest() + output->inputsDigest;
        if (const std::optional<ObjectId> &lacked = output->lackedConfigMap) {
            stall(entry, *lacked, policy);
            return;
        }
        if (const std::optional<Error> &fault = output->failure) {
            closeFor(entry, State::Failed, *fault);
            return;
        }
        const auto self = std::ranges::find(output->children, entry.id, &Kustomization::id);
        if (self != output->children.end() && (*self)->fingerprint != entry.kustomization->fingerprint && !entry.parent
            && selfEmissions < maxSelfEmissions) {
            entry.kustomization = *self;
            if ((*self)->slips.isEmpty())
                render(entry, policy, isCertain, selfEmissions + 1);
            else
                closeFor(entry, State::Failed, (*self)->slips.first());
            return;
        }
        accept(entry);
    }

    void accept(Entry &entry)
    {
        if (isRunaway(entry)) {
            closeFor(entry, State::Failed,
                     errorAt(u"It emits itself under a new name each time, without end."_s, entry.location));
            return;
        }
        if (emitsTooMany(entry)) {
            const QString excess = u"With those that it emits, there would be more than %L1 Kustomizations."_s;
            closeFor(entry, State::Failed, errorAt(excess.arg(maxKustomizations), entry.location));
            return;
        }
        close(entry, State::Ready, u"Rendered %1."_s.arg(counted(entry.output->objects.size(), u"object"_s)));
        emitFrom(entry);
    }

    [[nodiscard]] bool isRunaway(const Entry &entry) const
    {
        int copies = 0;
        for (std::optional<ObjectId> id = entry.parent; id; id = m_survey.entries.constFind(*id)->parent)
            copies += m_survey.entries.constFind(*id)->kustomization->origin.start == entry.kustomization->origin.start;
        return !entry.output->children.isEmpty() && copies >= maxSelfEmissions;
    }

    [[nodiscard]] bool emitsTooMany(const Entry &entry) const
    {
        const auto isNew = [this](const KustomizationPtr &child) { return !m_survey.entries.contains(child->id); };
        const qsizetype added = std::ranges::count_if(entry.output->children, isNew);
        return added > 0 && m_survey.entries.size() + added > maxKustomizations;
    }

    World &m_world;
    const Catalog &m_catalog;
    const Extent &m_extent;
    const Outputs &m_outputs;
    Sources &m_sources;
    const QSet<ObjectId> m_inCycles;
    const StopToken m_stop;
    Survey m_survey;
    Makers m_makers;
    QList<Survey::Published> m_copies;
    QList<ObjectId> m_agenda;
    QHash<ObjectId, QList<ObjectId>> m_waiters;
    QMap<ObjectId, bool> m_stalled; ///< A sorted set.
    QHash<std::pair<QString, int>, ObjectId> m_writtenAt; ///< By file and line.
};

QSet<ObjectId> membersOfCycles(const Survey &survey)
{
    Adjacency dependencies;
    for (const Entry &entry : survey.entries) {
        for (const Dependency &dependency : entry.kustomization->dependsOn) {
            if (entry.standing != Standing::Orphaned)
                dependencies[entry.id].append(dependency.id);
        }
    }
    QSet<ObjectId> members;
    for (const QList<ObjectId> &cycle : findCycles(dependencies))
        members += QSet<ObjectId>(cycle.cbegin(), cycle.cend());
    return members;
}

} // namespace

Survey Survey::of(World &world, const Extent &extent, const Outputs &outputs, const StopToken &stop)
{
    // Which Kustomizations there are, and so which loops, is known only from playing it through once.
    const Survey first = Schedule(world, extent, outputs, {}, stop).run();
    const QSet<ObjectId> inCycles = membersOfCycles(first);
    return inCycles.isEmpty() || extent.isProbe ? first : Schedule(world, extent, outputs, inCycles, stop).run();
}

QList<Row *> Survey::producers()
{
    QList<Maker *> outerFirst;
    for (Maker &maker : makers)
        outerFirst.append(&maker);
    std::ranges::stable_sort(outerFirst, {}, &Maker::depth);
    QList<Row *> rows;
    for (Entry &entry : entries)
        rows.append(&entry);
    std::ranges::copy(outerFirst, std::back_inserter(rows));
    return rows;
}

bool couldNotBeRendered(const Row &row)
{
    return isFailing(row.state) || (row.state == State::Skipped && row.output && row.output->failure);
}

} // namespace Pilothouse::Flux
