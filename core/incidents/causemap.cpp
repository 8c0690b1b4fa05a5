#include "core/incidents/causemap.h"

#include "core/base/text.h"
#include "core/kube/kinds/consumer.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Incidents {
namespace {

using Nodes = QHash<ObjectId, Node>;

constexpr int maxDrawnOfAKind = 8;

void link(Node &node, const Link &link)
{
    const auto known = std::ranges::find(node.links, link.needed, &Link::needed);
    if (known == node.links.end())
        node.links.append(link);
    else if (link.holdsUp)
        *known = link;
}

void merge(Node &known, const Node &other)
{
    if (!isFailing(known.state) && urgency(other.state) < urgency(known.state))
        known = {other.id, other.state, other.message, known.links, other.missing};
    for (const Link &another : other.links)
        link(known, another);
}

/// A link that holds something up, to an object of which nobody says more, means that the object is missing.
void addReferenced(Nodes &nodes)
{
    Nodes referenced;
    for (const Node &node : std::as_const(nodes)) {
        for (const Link &link : node.links) {
            const ObjectId &id = link.needed;
            if (nodes.contains(id))
                continue;
            if (link.holdsUp)
                referenced.insert(
                    id, {id, State::Failed, u"%1 %2 does not exist."_s.arg(id.type.kind, id.path()), {}, true});
            else if (!referenced.contains(id))
                referenced.insert(id, {id, State::Skipped, u"Nothing is known against it."_s});
        }
    }
    nodes.insert(referenced);
}

void linkToMaker(Nodes &nodes, const Product &product, const Node &maker)
{
    const bool isKnown = nodes.contains(product.id);
    if (product.id == maker.id || (!isKnown && (product.lack.isEmpty() || !isFailing(maker.state))))
        return;
    Node &node = nodes[product.id];
    if (!product.lack.isEmpty() && (!isKnown || node.missing))
        node = {product.id, State::Failed, product.lack, {}, product.isMissing};

    // A child that fails for reasons of its own is not lacking, and a maker that needs its own product explains
    // nothing.
    const bool isLacking =
        node.state == State::Failed && (node.missing || !product.lack.isEmpty() || isConsumable(node.id.type));
    const auto waitsForIt = [&node](const Link &any) { return any.holdsUp && any.needed == node.id; };
    const bool isAtFault = maker.state != State::Ready && maker.state != State::Skipped;
    const bool holdsUp = isLacking && isAtFault && std::ranges::none_of(maker.links, waitsForIt);
    link(node, {maker.id, Link::Kind::Maker, holdsUp});
    if (holdsUp)
        node.state = State::Blocked;
}

/// A controller may know an object, and yet nothing of its trouble.
void merge(Details &known, const Details &other)
{
    const QString uid = known.uid.isEmpty() ? other.uid : known.uid;
    const QDateTime since = known.since.isValid() ? known.since : other.since;
    if (known.next.advice.isEmpty() && known.likeness.isEmpty() && !known.isOutage)
        known = other;
    known.uid = uid;
    known.since = since;
}

} // namespace

CauseMap::CauseMap(const QList<Statement> &statements)
{
    Nodes nodes;
    Nodes lastResorts;
    for (const Statement &statement : statements) {
        if (statement.isLastResort)
            lastResorts.insert(statement.id, statement);
        else if (const auto known = nodes.find(statement.id); known != nodes.end())
            merge(*known, statement);
        else
            nodes.insert(statement.id, statement);
        if (!statement.products.isEmpty())
            m_products[statement.id] += statement.products;
        if (!statement.details.uid.isEmpty() || !statement.details.next.advice.isEmpty())
            merge(m_details[statement.id], statement.details);
    }
    addReferenced(nodes);
    // In the statements' order, so that the result does not depend on that of a hash.
    for (const Statement &statement : statements) {
        for (const Product &product : statement.products)
            linkToMaker(nodes, product, nodes.value(statement.id));
    }
    lastResorts.insert(nodes);
    m_graph = Graph(lastResorts.values());
    m_incidents = Incident::allIn(m_graph, m_details);
}

QList<Incident> CauseMap::incidentsIn(const QString &namespaceName) const
{
    QList<Incident> found = m_incidents;
    found.removeIf([&namespaceName](const Incident &incident) {
        const QList<ObjectId> touched = QList{incident.cause.id} + incident.alike + incident.waiting;
        return !namespaceName.isEmpty() && !std::ranges::contains(touched, namespaceName, &ObjectId::namespaceName);
    });
    return found;
}

NextStep CauseMap::nextStepFor(const ObjectId &id) const
{
    if (NextStep own = m_details.value(id).next; !own.advice.isEmpty())
        return own;
    if (m_graph.nodes().value(id).missing) {
        const ObjectId user = m_graph.heldUpBy(id).value(0, id);
        const QString advice = u"Create it, or correct its name in %1 %2."_s.arg(user.type.kind, user.path());
        return NextStep::with(advice, u"get"_s, {id.type, id.namespaceName, {}});
    }
    if (id.type.kind == u"ResourceQuota")
        return NextStep::with(u"Raise the quota, or make room under it."_s, u"describe"_s, id);
    return NextStep::with(u"Its status and its Events may say more."_s, u"describe"_s, id);
}

Graph CauseMap::around(const ObjectId &id) const
{
    if (!m_graph.nodes().contains(id))
        return {};
    QList<Node> nodes;
    QSet<ObjectId> drawn;
    QHash<GroupKind, int> counts;
    QMap<GroupKind, QList<Node>> leftOut;
    const auto isDrawn = [&drawn](const Link &link) { return drawn.contains(link.needed); };
    QSet<ObjectId> seen;
    const auto draw = [&](const ObjectId &any, bool needsAnchor) {
        Node node = m_graph.nodes().value(any);
        node.links.removeIf([](const Link &link) { return !link.holdsUp; });
        if (seen.contains(any))
            return;
        seen.insert(any);
        if ((needsAnchor && std::ranges::none_of(node.links, isDrawn)) || ++counts[any.type] > maxDrawnOfAKind) {
            leftOut[any.type].append(node);
            return;
        }
        drawn.insert(any);
        nodes.append(node);
    };
    for (const ObjectId &needed : QList{id} + m_graph.holdingUp(id))
        draw(needed, false);
    for (const ObjectId &waiter : m_graph.heldUpBy(id))
        draw(waiter, true);
    for (const QList<Node> &rest : std::as_const(leftOut)) {
        QStringList names;
        for (const Node &node : rest)
            names.append(node.id.path());
        const Node &first = rest.first();
        const auto anchor = std::ranges::find_if(first.links, isDrawn);
        nodes.append({{first.id.type, {}, u"%L1 more"_s.arg(rest.size())},
                      first.state,
                      listed(names, 12),
                      {anchor == first.links.end() ? Link{id, Link::Kind::DependsOn, true} : *anchor}});
    }
    return Graph(nodes);
}

} // namespace Pilothouse::Incidents
