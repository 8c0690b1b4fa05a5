#include "controllers/kustomizations/status/analyse.h"

#include "controllers/kustomizations/status/assess.h"
#include "core/base/parallel.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

class Analysis
{
public:
    explicit Analysis(const Snapshot &snapshot)
        : m_snapshot(snapshot)
    {
    }

    Decisions run()
    {
        assessObjects();
        addReferenced();
        markCycles();
        explainWaits();
        return m_decisions;
    }

private:
    /// Only those that wait or are waited for, which in a healthy cluster are none.
    [[nodiscard]] Graph graphOfWaits() const
    {
        QSet<ObjectId> involved;
        for (const Decision &decision : m_decisions) {
            for (const Link &link : decision.links) {
                if (link.holdsUp)
                    involved << decision.id << link.needed;
            }
        }
        QList<Node> nodes;
        for (const ObjectId &id : std::as_const(involved))
            nodes.append(*m_decisions.constFind(id));
        return Graph(nodes);
    }

    void assessObjects()
    {
        m_decisions.reserve(m_snapshot.objects.size());
        for (const auto &object : m_snapshot.objects)
            m_decisions.insert(object->id, {{object->id}});
        QList<Decision *> blanks;
        for (Decision &blank : m_decisions)
            blanks.append(&blank);
        onAllCores(blanks.size(), [&](qsizetype i) {
            Decision &decision = *blanks.at(i);
            decision = assess(*m_snapshot.find(decision.id), m_snapshot);
        });
    }

    /// Adds a node for everything that is linked to and is not one of Flux's objects.
    void addReferenced()
    {
        QSet<ObjectId> referenced;
        QSet<ObjectId> required;
        QSet<ObjectId> awaited;
        for (const Decision &decision : std::as_const(m_decisions)) {
            for (const Link &link : decision.links) {
                if (m_decisions.contains(link.needed))
                    continue;
                const auto isOptional = [&link](const VariableSource &entry) {
                    return entry.id == link.needed && entry.optional;
                };
                referenced.insert(link.needed);
                if (link.holdsUp && link.kind == Link::Kind::Variables)
                    awaited.insert(link.needed);
                if (std::ranges::none_of(m_snapshot.find(decision.id)->substituteFrom, isOptional))
                    required.insert(link.needed);
            }
        }
        QList<ObjectId> absent = referenced.values();
        std::ranges::sort(absent);
        for (const ObjectId &id : std::as_const(absent)) {
            const bool isGhost = required.contains(id) && m_snapshot.existenceOf(id) == Existence::Missing;
            if (isGhost && m_suggestions.size() < mostSuggestions)
                m_suggestions.insert(id, suggestionFor(id));
            m_decisions.insert(id, describeReferenced(id, required.contains(id), awaited.contains(id)));
        }
    }

    [[nodiscard]] Decision describeReferenced(const ObjectId &id, bool isRequired, bool isAwaited) const
    {
        Decision decision{{id, State::Skipped}};
        decision.listed = false;
        switch (m_snapshot.existenceOf(id)) {
        case Existence::Present:
            decision.state = State::Ready;
            decision.message = u"It exists."_s;
            break;
        case Existence::Unknown:
            decision.missing = isAwaited;
            decision.state = isAwaited ? State::Failed : State::Skipped;
            decision.message = isAwaited ? u"Flux says that it does not exist. It was not looked up, or may not be."_s
                                         : u"It was not looked up, or may not be."_s;
            break;
        case Existence::Missing:
            decision.missing = true;
            decision.state = isRequired ? State::Failed : State::Skipped;
            decision.message = isRequired
                                   ? u"%1 %2 does not exist."_s.arg(id.type.kind, id.path()) + m_suggestions.value(id)
                                   : u"It does not exist, and is optional."_s;
            break;
        }
        return decision;
    }

    /// The very name, in another namespace or as another kind of source, beats a similar one beside it.
    [[nodiscard]] QString suggestionFor(const ObjectId &ghost) const
    {
        QStringList neighbours;
        QList<ObjectId> namesakes;
        for (const auto &object : m_snapshot.objects) {
            const ObjectId &id = object->id;
            if (id.type == ghost.type && id.namespaceName == ghost.namespaceName)
                neighbours.append(id.name);
            else if (id.type.group == ghost.type.group && id.name == ghost.name)
                namesakes.append(id);
        }
        QString nearest =
            namesakes.isEmpty() ? nearestName(ghost.name, neighbours) : nameFor(std::ranges::min(namesakes), ghost);
        return nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
    }

    [[nodiscard]] bool hasDependencyCycle() const
    {
        Adjacency dependencies;
        dependencies.reserve(m_decisions.size());
        for (const Decision &decision : m_decisions) {
            for (const Link &link : decision.links) {
                if (link.kind == Link::Kind::DependsOn)
                    dependencies[decision.id].append(link.needed);
            }
        }
        return !findCycles(dependencies).isEmpty();
    }

    /// Flux does not detect cycles; their members wait for ever.
    void markCycles()
    {
        if (!hasDependencyCycle())
            return;
        const Graph dependencies({m_decisions.cbegin(), m_decisions.cend()});
        for (const auto &[id, members] : dependencies.dependencyLoops().asKeyValueRange()) {
            Decision &decision = m_decisions[id];
            const QString loop = loopPhrase(members);
            const auto waitsInLoop = [&](const Link &link) {
                return link.holdsUp && link.kind == Link::Kind::DependsOn
                       && dependencies.isInCycle(decision.id, link.needed);
            };
            if (std::ranges::any_of(decision.links, waitsInLoop)) {
                decision.state = State::Failed;
                decision.message = u"Dependency cycle: %1."_s.arg(loop);
                m_deadlocked.insert(decision.id, loop);
            } else {
                decision.message += u" It is in a dependency cycle, which can stall it: %1."_s.arg(loop);
            }
        }
    }

    void explainWaits()
    {
        const Graph waits = graphOfWaits();
        // A suspended cause will not move by itself any more than a failed one.
        const auto isStuck = [](const Node &node) {
            return node.state == State::Failed || node.state == State::Suspended;
        };
        const CauseIndex causes(waits, isStuck);
        for (Decision &decision : m_decisions) {
            const std::optional<CauseIndex::Route> route = causes.routeOf(decision.id);
            if (decision.state != State::Pending || !route || route->length == 0)
                continue;
            if (isStuck(waits.nodes().value(route->cause)))
                decision.state = State::Blocked;
            // A missing ConfigMap is named by the message of the Kustomization that failed on it.
            const bool isNamedByAnother = route->length > 1 && route->cause.type.group.isEmpty();
            const Node cause = waits.nodes().value(isNamedByAnother ? route->previous : route->cause);
            const QString wait = waitPhrase(decision.id, cause.id, route->length - (isNamedByAnother ? 1 : 0), causes);
            decision.message = u"%1, which %2"_s.arg(wait, predicateOf(cause));
            if (const qsizetype count = causes.countOf(decision.id); count == CauseIndex::mostCounted)
                decision.message += u" It has many more first causes."_s;
            else if (count > 1)
                decision.message += u" It has %1."_s.arg(counted(count - 1, u"more first cause"_s));
        }
    }

    [[nodiscard]] QString predicateOf(const Node &cause) const
    {
        const FluxObject *object = m_snapshot.find(cause.id);
        if (!object)
            return cause.missing ? u"does not exist."_s + m_suggestions.value(cause.id)
                                 : u"cannot be seen from here."_s;
        if (m_deadlocked.contains(cause.id))
            return u"is in a dependency cycle: %1."_s.arg(m_deadlocked.value(cause.id));
        if (cause.state == State::Failed)
            return u"failed: "_s + cause.message + (cause.message.endsWith(u'.') ? QString() : u"."_s);
        const bool isOld = m_snapshot.isAtOldRevision(*object);
        if (cause.state == State::Suspended)
            return isOld ? u"is suspended at %1."_s.arg(oldRevisionPhrase(*object, m_snapshot))
                         : u"is suspended, and not ready."_s;
        if (isOld && object->isReadyNow())
            return u"is at %1."_s.arg(oldRevisionPhrase(*object, m_snapshot));
        return cause.state == State::Ready ? u"is ready, but not in the way that is asked of it."_s
                                           : u"is not ready yet."_s;
    }

    const Snapshot &m_snapshot;
    Decisions m_decisions;
    QHash<ObjectId, QString> m_suggestions;
    QHash<ObjectId, QString> m_deadlocked; ///< With each one's loop, spelled out.
};

} // namespace

QList<Node> worthDrawing(QList<Node> nodes)
{
    QSet<ObjectId> needed;
    for (const Node &node : std::as_const(nodes)) {
        for (const Link &link : node.links) {
            if (link.needed.type == helmChartKind)
                needed.insert(link.needed);
        }
    }
    nodes.removeIf([&needed](const Node &node) {
        return node.id.type == helmChartKind && !needed.contains(node.id) && !isFailing(node.state);
    });
    return nodes;
}

Decisions analyse(const Snapshot &snapshot)
{
    return Analysis(snapshot).run();
}

} // namespace Pilothouse::Flux
