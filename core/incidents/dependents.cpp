#include "core/incidents/dependents.h"

#include "core/base/text.h"
#include "core/kube/kinds/consumer.h"

namespace Pilothouse::Incidents {
namespace {

using Edges = QHash<ObjectId, QList<Dependent>>;

constexpr qsizetype maxNamespaces = 10;

Edges edgesOf(const Graph &graph)
{
    Edges edges;
    for (const Node &node : graph.nodes()) {
        for (const Link &link : node.links)
            edges[link.needed].append({node.id, link});
    }
    return edges;
}

void addUnseen(const QList<Dependent> &dependents, QList<Dependent> &found, QSet<ObjectId> &seen)
{
    for (const Dependent &dependent : dependents) {
        if (!seen.contains(dependent.id))
            found.append(dependent);
        seen.insert(dependent.id);
    }
}

Edges edgesOf(const CauseMap &map)
{
    Edges edges = edgesOf(map.graph());
    for (const auto &[maker, products] : map.products().asKeyValueRange()) {
        for (const Product &product : products)
            edges[maker].append({product.id, {maker, Link::Kind::Maker}});
    }
    return edges;
}

/// Gives the kinds that could not be read.
Task<QStringList> addConsumers(Cluster *cluster, QString namespaceName, Edges *edges, StopToken stop)
{
    QStringList unread;
    const QList<GroupKind> kinds = consumerKinds();
    for (const GroupKind &type : kinds) {
        const Query query{type, namespaceName};
        const auto consumers = co_await cluster->list<Consumer>(query, stop);
        if (!consumers)
            unread.append(u"%1s in %2"_s.arg(type.kind, namespaceName));
        for (const auto &consumer : consumers.value_or(QList<std::shared_ptr<const Consumer>>())) {
            for (const ObjectId &used : consumer->used)
                (*edges)[used].append({consumer->id, {used, Link::Kind::Uses}});
        }
    }
    co_return unread;
}

} // namespace

QString Dependent::how() const
{
    using enum Link::Kind;
    static const QMap<Link::Kind, QString> verbs{{DependsOn, u"depends on"_s},
                                                 {Source, u"gets its source from"_s},
                                                 {Parent, u"is applied by"_s},
                                                 {Variables, u"takes variables from"_s},
                                                 {PullSecret, u"pulls with"_s},
                                                 {Maker, u"is made by"_s},
                                                 {Uses, u"uses"_s},
                                                 {Health, u"waits for"_s}};
    return u"%1 %2 %3"_s.arg(verbs.value(link.kind), link.needed.type.kind, link.needed.path());
}

Dependents dependentsIn(const Graph &graph, const ObjectId &id)
{
    Edges edges = edgesOf(graph);
    QList<Dependent> found{{id, {}}};
    QSet<ObjectId> seen{id};
    for (qsizetype next = 0; next < found.size(); ++next)
        addUnseen(edges.take(found.at(next).id), found, seen);
    return {found.sliced(1)};
}

Task<Dependents> dependentsOf(Cluster *cluster, CauseMap map, ObjectId id, StopToken stop)
{
    Edges edges = edgesOf(map);
    QList<Dependent> found{{id, {}}};
    QSet<ObjectId> seen{id};
    QSet<QString> namespaces;
    QStringList unread;
    for (qsizetype next = 0; next < found.size(); ++next) {
        const ObjectId needed = found.at(next).id;
        if (isConsumable(needed.type) && !namespaces.contains(needed.namespaceName)) {
            namespaces.insert(needed.namespaceName);
            if (namespaces.size() > maxNamespaces)
                unread.append(u"workloads in "_s + needed.namespaceName);
            else
                unread += co_await addConsumers(cluster, needed.namespaceName, &edges, stop);
        }
        addUnseen(edges.take(needed), found, seen);
    }
    const QString caveat = u"There may be more: %1 were not read."_s.arg(listed(unread));
    co_return Dependents{found.sliced(1), unread.isEmpty() ? QString() : caveat};
}

} // namespace Pilothouse::Incidents
