#include "controllers/kustomizations/render/explain.h"

#include "controllers/kustomizations/objects/wording.h"
#include "controllers/kustomizations/render/sharedcauses.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QUrl>

#include <ranges>

namespace Pilothouse::Flux {
namespace {

using Entry = Survey::Entry;
using Standing = Survey::Standing;

class Explanation
{
public:
    Explanation(const Survey &survey, World &world)
        : m_survey(survey)
        , m_catalog(world.catalog)
        , m_sources(world.sources)
        , m_isFinal(survey.wanted.isEmpty())
    {
    }

    Report run()
    {
        for (const Entry &entry : m_survey.entries)
            addKustomization(entry);
        for (const Survey::Maker &maker : m_survey.makers)
            addMaker(maker);
        for (const Survey::Published &published : m_survey.published) {
            if (published.manifest.id.type == helmReleaseKind && !m_survey.makers.contains(published.manifest.id))
                addHelmRelease(published);
        }
        // Those that are still to come have their places already, so that the graph keeps its shape while it fills in.
        for (const Indexed &indexed : m_catalog.index) {
            if (!m_isFinal && indexed.definition.id.type == helmReleaseKind
                && !m_report.rows.contains(indexed.definition.id))
                addHelmRelease({{indexed.definition}, indexed.owner}).state = State::Pending;
        }
        for (const Error &fault : m_catalog.faults)
            rowFor({fileKind, {}, fault.location.file}).fail(State::Failed, fault);
        warnOfAssumedSources();
        markCycles();
        addBrokenLines(m_report);
        addDeadServers(m_report, m_hosts);
        explainWaits();
        for (Row &row : m_report.rows)
            excuseIfDormant(row);
        return m_report;
    }

private:
    Row &rowFor(const ObjectId &id)
    {
        Row &row = m_report.rows[id];
        row.id = id;
        return row;
    }

    /// Whether whatever needs \a id cannot go ahead.
    [[nodiscard]] bool holdsUp(const ObjectId &id) const
    {
        const auto entry = m_survey.entries.constFind(id);
        if (entry == m_survey.entries.cend() || entry->isOpen || entry->standing == Standing::Orphaned)
            return m_isFinal;
        return isFailing(entry->state) && !entry->isInvalid && !entry->isDormant;
    }

    void addKustomization(const Entry &entry)
    {
        Row &row = rowFor(entry.id) = entry;
        for (const Error &slip : entry.kustomization->slips)
            row.warnings.append({slip.message, slip.location});
        row.warnings += entry.output ? entry.output->warnings : QList<Warning>();
        row.warnings.removeIf([&entry](const Warning &warning) { return warning.text() == entry.message; });
        if (entry.standing == Standing::Orphaned)
            row.warnings.append({entry.message, entry.location});
        if (entry.isOpen && m_isFinal)
            row.state = State::Blocked;
        if (row.state == State::Pending)
            row.message = u"Rendering…"_s;

        if (const std::optional<ObjectId> producer = entry.producer())
            row.links.append(
                {*producer, Link::Kind::Parent, entry.standing == Standing::Withheld && holdsUp(*producer)});
        linkDependencies(row, entry);
        if (const std::optional<ObjectId> &source = entry.kustomization->source)
            row.links.append(
                {*source, Link::Kind::Source, isFailing(addSource(*source).state) && isFailing(row.state)});
        for (const VariableSource &reference : entry.kustomization->substituteFrom)
            linkVariables(row, entry, reference);
    }

    void linkDependencies(Row &row, const Entry &entry)
    {
        const Kustomization &kustomization = *entry.kustomization;
        // What a withheld one's file says may not be what its parent would make of it.
        const bool isJudged = isFailing(row.state) && entry.standing == Standing::Emitted;
        for (const auto &[index, dependency] : std::views::enumerate(kustomization.dependsOn)) {
            const bool isHeld = isJudged && !entry.satisfied.contains(dependency.id) && holdsUp(dependency.id)
                                && !m_survey.entries.value(dependency.id).isUnfetched;
            row.links.append({dependency.id, Link::Kind::DependsOn, isHeld});
            if (!isHeld || m_survey.entries.contains(dependency.id))
                continue;
            const Location location = kustomization.origin.of(u"spec.dependsOn[%1]"_s.arg(index));
            const QString suggestion = suggestionFor(dependency.id, m_survey.entries);
            addGhost(dependency.id, suggestion, location);
            if (row.message.isEmpty() && row.state == State::Blocked)
                row.fail(State::Blocked,
                         errorAt(u"dependency not found: %1.%2"_s.arg(dependency.id.path(), suggestion), location));
        }
    }

    void linkVariables(Row &row, const Entry &entry, const VariableSource &reference)
    {
        const ObjectId &id = reference.id;
        const auto published = m_survey.published.constFind(id);
        const auto indexed = m_catalog.index.constFind(id);
        if (published != m_survey.published.cend()) {
            describeVariables(published->manifest, published->maker ? published->maker : published->producer, false);
            // What it makes itself is no prerequisite, and would draw a loop.
            if (published->producer != entry.id)
                row.links.append({id, Link::Kind::Variables});
        } else if (entry.isOpen && m_isFinal && entry.output && entry.output->lackedConfigMap == id) {
            Error cause = entry.output->failure.value_or(Error());
            const QString suggestion = suggestionFor(id, m_survey.published);
            cause.message += suggestion.isEmpty() ? adviceOnVariables(entry.output->variables) : suggestion;
            row.fail(State::Failed, cause);
            row.links.append({id, Link::Kind::Variables, true});
            addGhost(id, suggestion, cause.location);
            rowFor(id).nearMiss = nearMissOf(id);
        } else if (indexed != m_catalog.index.cend() && indexed->owner != entry.id) {
            const std::optional<ObjectId> &owner = indexed->owner;
            const bool isWithheld = owner && m_survey.entries.contains(*owner) && holdsUp(*owner)
                                    && m_survey.entries.constFind(*owner)->standing != Standing::Orphaned;
            const bool isRequired = id.type == configMapKind && !reference.optional;
            describeVariables(indexed->definition, owner, isWithheld && isRequired);
            row.links.append({id, Link::Kind::Variables, isWithheld && isRequired && isFailing(row.state)});
            if (row.state == State::Ready && owner && m_survey.entries.value(*owner).state == State::Ready) {
                const QString message = u"%1 does not emit %2 %3, so a cluster would lack it."_s;
                row.warnings.append(
                    {message.arg(owner->path(), id.type.kind, id.path()), indexed->definition.origin.start});
            }
        }
    }

    [[nodiscard]] Location nearMissOf(const ObjectId &ghost) const
    {
        QHash<QString, Location> neighbours;
        for (const Survey::Published &published : m_survey.published) {
            if (const Manifest &object = published.manifest;
                object.id.type == ghost.type && object.id.namespaceName == ghost.namespaceName)
                neighbours.insert(object.id.name, object.origin.of(u"metadata.name"_s));
        }
        return neighbours.value(nearestName(ghost.name, neighbours.keys()));
    }

    static QString adviceOnVariables(const QList<Variable> &variables)
    {
        QStringList unset;
        for (const Variable &variable : variables) {
            if (variable.use == Variable::Use::Unset && !variable.value)
                unset.append(variable.name);
        }
        const QString ways = u"with --var, with --var-file, or in the file .pilothouse."_s;
        if (unset.isEmpty())
            return u" If something outside Git makes it, supply any of its variables "_s + ways;
        return u" That leaves %1 unset. If something outside Git makes it, supply %2 "_s.arg(
                   listed(unset, 12), unset.size() == 1 ? u"that" : u"those")
               + ways;
    }

    /// Flux does not even try it, so it is no failure yet.
    static void excuseIfDormant(Row &row)
    {
        if (!row.isDormant || !couldNotBeRendered(row))
            return;
        row.state = State::Suspended;
        row.message = u"It would not render if it were resumed: "_s + row.message;
        for (Link &link : row.links)
            link.holdsUp = false;
    }

    void describeVariables(const Manifest &manifest, const std::optional<ObjectId> &producer, bool isWithheld)
    {
        Row &row = rowFor(manifest.id);
        row.location = manifest.origin.start;
        row.state = isWithheld ? State::Blocked : State::Ready;
        row.message = isWithheld ? QString() : u"It is in the checkout."_s;
        row.parent = producer;
        if (producer)
            row.links = {{*producer, Link::Kind::Parent, isWithheld}};
    }

    void addGhost(const ObjectId &id, const QString &suggestion, const Location &mention)
    {
        Row &ghost = rowFor(id);
        ghost.missing = true;
        ghost.state = State::Failed;
        ghost.location = mention;
        ghost.message =
            u"%1 %2 is not in the checkout, and no render emits it."_s.arg(id.type.kind, id.path()) + suggestion;
    }

    template<typename Value>
    QString suggestionFor(const ObjectId &ghost, const QMap<ObjectId, Value> &known)
    {
        if (!m_suggestions.contains(ghost) && m_suggestions.size() < mostSuggestions)
            m_suggestions.insert(ghost, suggestionFor(ghost, known.keys()));
        return m_suggestions.value(ghost);
    }

    static QString suggestionFor(const ObjectId &ghost, const QList<ObjectId> &known)
    {
        QStringList neighbours;
        for (const ObjectId &id : known) {
            if (id.type == ghost.type && id.name == ghost.name)
                return u" Did you mean the one in %1?"_s.arg(id.namespaceName.isEmpty() ? u"no namespace"_s
                                                                                        : id.namespaceName);
            if (id.type == ghost.type && id.namespaceName == ghost.namespaceName)
                neighbours.append(id.name);
        }
        const QString nearest = nearestName(ghost.name, neighbours);
        return nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
    }

    const Row &addSource(const ObjectId &id)
    {
        if (m_report.rows.contains(id))
            return m_report.rows[id];
        return describeSource(id, m_sources.resolve(id, m_survey.sourceDefinitions));
    }

    const Row &describeSource(const ObjectId &id, const Source &source)
    {
        Row &row = rowFor(id) = {{id}};
        if (const std::optional<ObjectId> maker = m_survey.published.value(id).maker)
            row.links.append({*maker, Link::Kind::Parent});
        row.state = source.state;
        row.missing = source.isMissing;
        row.location = source.location;
        if (source.isUnfetched || !source.revision.isEmpty())
            m_hosts.insert(id,
                           QUrl(m_survey.sourceDefinitions.value(id).json.value(u"spec")[u"url"].toString()).host());
        row.message = isFailing(source.state) ? source.location.before(source.message) : source.message;
        if (source.state == State::Pending && m_isFinal) {
            row.state = State::Skipped;
            row.message = u"Nothing that was rendered needs it, so it was not fetched."_s;
        }
        if (source.tree && source.revision.isEmpty() && (id.type == gitRepositoryKind || source.isAssumed))
            m_takenForCheckout.append({id, source.isAssumed});
        for (const ObjectId &input : source.madeFrom)
            row.links.append({addSource(input).id, Link::Kind::Source});
        return row;
    }

    /// A flux-system in the wrong namespace, or of the wrong kind, renders like any other, so this is the only sign.
    void warnOfAssumedSources()
    {
        if (m_takenForCheckout.size() < 2 || !m_isFinal)
            return;
        for (Row &row : m_report.rows) {
            const std::optional<ObjectId> source = row.kustomization ? row.kustomization->source : std::nullopt;
            if (!source || row.state != State::Ready || !m_takenForCheckout.contains(std::pair(*source, true)))
                continue;
            const QString message =
                u"Nothing defines its source %1, and it is not the only one taken for the checkout. Is it misspelt?"_s;
            row.warnings.append({message.arg(source->text()), row.kustomization->origin.of(u"spec.sourceRef"_s)});
        }
    }

    void addMaker(const Survey::Maker &maker)
    {
        Row &row = rowFor(maker.id) = maker;
        rowFor(maker.parent.value_or(maker.id)).makers.append(maker.id);
        row.warnings += maker.output ? maker.output->warnings : QList<Warning>();
        if (row.state == State::Pending)
            row.message = u"Rendering…"_s;
        row.links.append({maker.producer().value_or(maker.id), Link::Kind::Parent});
        for (const QJsonValue dependency : maker.object.json[u"spec"][u"dependsOn"].toArray()) {
            const QString namespaceName = dependency[u"namespace"].toString(maker.id.namespaceName);
            const ObjectId needed{maker.release ? helmReleaseKind : typeOf(dependency), namespaceName,
                                  dependency[u"name"].toString()};
            row.links.append({needed, Link::Kind::DependsOn});
        }
        if (const std::optional<FoundChart> &chart = maker.chart) {
            // A HelmRepository has no state but what its charts have shown of it.
            if (!m_report.rows.contains(chart->sourceId) || isFailing(chart->source.state))
                describeSource(chart->sourceId, chart->source);
            row.links.append(
                {chart->sourceId, Link::Kind::Source, isFailing(chart->source.state) && isFailing(row.state)});
        }
        if (maker.output && maker.output->failure && maker.output->failure->kind == Error::Kind::NotFound)
            linkLackedValues(row, maker);
    }

    void linkLackedValues(Row &row, const Survey::Maker &maker)
    {
        for (qsizetype i = 0; i < maker.inputs.size() && isFailing(row.state); ++i) {
            const ValuesReference &reference = maker.release->valuesFrom.at(i);
            if (maker.inputs[i].object || !maker.inputs[i].promisedBy.isEmpty() || reference.isOptional)
                continue;
            addGhost(reference.id, suggestionFor(reference.id, m_survey.published), row.location);
            row.links.append({reference.id, Link::Kind::Variables, true});
        }
    }

    Row &addHelmRelease(const Survey::Published &published)
    {
        const FluxObject release(helmReleaseKind, published.manifest.json);
        Row &row = rowFor(published.manifest.id);
        row.state = release.suspended ? State::Suspended : State::Ready;
        row.message = u"The object is rendered. Its chart is not."_s;
        row.location = published.manifest.origin.start;
        row.parent = published.producer;
        row.maker = published.maker;
        if (const std::optional<ObjectId> producer = row.producer()) {
            row.links.append({*producer, Link::Kind::Parent});
            warnIfSourceless(release, published.manifest.origin, *producer);
        } else {
            row.state = State::Skipped;
            row.message = u"Flux would never see it: no Kustomization builds its file."_s;
        }
        for (const Dependency &dependency : release.dependsOn)
            row.links.append({dependency.id, Link::Kind::DependsOn});
        return row;
    }

    /// With charts, that fails the release itself.
    void warnIfSourceless(const FluxObject &release, const Origin &origin, const ObjectId &producer)
    {
        const SourceDefinitions &definitions = m_survey.sourceDefinitions;
        if (!m_isFinal || !release.source || definitions.contains(*release.source)
            || !m_sources.resolve(*release.source, definitions).isMissing)
            return;
        const QString message = u"The source of HelmRelease %1, %2, is not in the checkout.%3"_s.arg(
            release.id.name, release.source->text(), definitions.suggestionFor(*release.source));
        const Location location =
            origin.of(origin.lines.contains(u"spec.chart"_s) ? u"spec.chart.spec.sourceRef"_s : u"spec.chartRef"_s);
        rowFor(producer).warnings.append({message, location, release.source->text()});
    }

    void markCycles()
    {
        Adjacency needs;
        for (const Row &row : std::as_const(m_report.rows)) {
            for (const Link &link : row.links) {
                if (link.holdsUp || (link.kind == Link::Kind::DependsOn && row.kustomization))
                    needs[row.id].append(link.needed);
            }
        }
        for (const auto &[member, loop] : loopsIn(needs).asKeyValueRange()) {
            if (Row &row = m_report.rows[member]; row.kustomization && isFailing(row.state))
                markCycle(row, loop);
        }
    }

    static void markCycle(Row &row, const QList<ObjectId> &loop)
    {
        const QList<Dependency> &dependencies = row.kustomization->dependsOn;
        const auto next = std::ranges::find(dependencies, loop.at(1), &Dependency::id);
        const QString field =
            next == dependencies.end() ? QString() : u"spec.dependsOn[%1]"_s.arg(next - dependencies.begin());
        row.fail(State::Failed,
                 errorAt(u"dependency cycle detected: "_s + loopPhrase(loop), row.kustomization->origin.of(field)));
    }

    void explainWaits()
    {
        const auto isUnexplained = [](const Row &row) { return row.state == State::Blocked && row.message.isEmpty(); };
        if (std::ranges::none_of(std::as_const(m_report.rows), isUnexplained))
            return;
        const Graph graph = m_report.graph();
        const CauseIndex causes(graph);
        for (Row &row : m_report.rows) {
            if (!isUnexplained(row))
                continue;
            const CauseIndex::Route route = causes.routeOf(row.id).value_or(CauseIndex::Route{row.id, {}, {}});
            // What is missing is named by the message of the one that misses it.
            const bool isNamedByAnother = route.length > 1 && graph.nodes().value(route.cause).missing;
            const Node cause = graph.nodes().value(isNamedByAnother ? route.previous : route.cause);
            const QString wait = waitPhrase(row.id, cause.id, route.length - (isNamedByAnother ? 1 : 0), causes);
            const QString fate = cause.state == State::Failed ? u"failed"_s : u"is "_s + stateName(cause.state);
            row.message = u"%1, which %2: %3"_s.arg(wait, fate, cause.message);
        }
    }

    const Survey &m_survey;
    const Catalog &m_catalog;
    Sources &m_sources;
    const bool m_isFinal;
    QList<std::pair<ObjectId, bool>> m_takenForCheckout; ///< With whether that is only assumed.
    QHash<ObjectId, QString> m_suggestions;
    QHash<ObjectId, QString> m_hosts; ///< Of the sources for which a fetch was tried.
    Report m_report;
};

} // namespace

Report explain(const Survey &survey, World &world)
{
    return Explanation(survey, world).run();
}

} // namespace Pilothouse::Flux
