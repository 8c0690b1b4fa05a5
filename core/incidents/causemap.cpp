#include "core/incidents/causemap.h"

#include "core/base/text.h"
#include "core/kube/kinds/consumer.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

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

/// Pods of one workload that fail in one way are one incident. Their messages differ only towards the end.
QString likenessOf(const Node &cause)
{
    if (cause.id.type != podKind)
        return cause.id.type.group + cause.id.text();
    const QString stem = cause.id.name.contains(u'-') ? cause.id.name.section(u'-', 0, -2) : cause.id.name;
    // A crash loop alternates between having ended and waiting.
    static const QRegularExpression ending(uR"(ended with status \d+)"_s);
    const QRegularExpressionMatch crash = ending.match(cause.message);
    const QString manner = crash.hasMatch() ? crash.captured() : cause.message.section(u'(', 0, 0).left(80);
    return QStringList{cause.id.namespaceName, stem, manner}.join(u' ');
}

QList<Incident> incidentsIn(const Graph &graph)
{
    QList<Incident> incidents;
    QHash<QString, qsizetype> positions;
    QSet<std::pair<qsizetype, ObjectId>> counted;
    for (const ObjectId &id : graph.firstCauses()) {
        const Node cause = graph.nodes().value(id);
        const qsizetype position = positions.value(likenessOf(cause), incidents.size());
        if (position == incidents.size()) {
            positions.insert(likenessOf(cause), position);
            incidents.append({cause});
        } else {
            incidents[position].alike.append(id);
        }
        for (const ObjectId &waiter : graph.heldUpBy(id)) {
            if (!counted.contains({position, waiter}))
                incidents[position].waiting.append(waiter);
            counted.insert({position, waiter});
        }
    }
    std::ranges::stable_sort(incidents, std::greater(),
                             [](const Incident &incident) { return incident.waiting.size(); });
    return incidents;
}

} // namespace

QString Incident::impact() const
{
    QStringList kinds;
    QHash<QString, qsizetype> counts;
    for (const ObjectId &id : waiting) {
        if (++counts[id.type.kind] == 1)
            kinds.append(id.type.kind);
    }
    for (QString &kind : kinds)
        kind = counted(counts.value(kind), kind);
    QStringList clauses;
    if (!alike.isEmpty())
        clauses.append(counted(alike.size(), u"more Pod"_s)
                       + (alike.size() == 1 ? u" fails alike"_s : u" fail alike"_s));
    if (!kinds.isEmpty())
        clauses.append(listed(kinds, 6) + (waiting.size() == 1 ? u" is waiting"_s : u" are waiting"_s));
    return clauses.join(u"; ");
}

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
        if (!statement.uid.isEmpty())
            m_uids.insert(statement.id, statement.uid);
    }
    addReferenced(nodes);
    // In the statements' order, so that the result does not depend on that of a hash.
    for (const Statement &statement : statements) {
        for (const Product &product : statement.products)
            linkToMaker(nodes, product, nodes.value(statement.id));
    }
    lastResorts.insert(nodes);
    m_graph = Graph(lastResorts.values());
    m_incidents = incidentsIn(m_graph);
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
