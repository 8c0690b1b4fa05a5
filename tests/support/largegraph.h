#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/graph/graph.h"
#include "tests/support/testing.h"

/// The shape of the large public repositories: one parent, one source, a dozen namespaces, three hubs, short chains.
class LargeGraph
{
public:
    static ObjectId app(int number)
    {
        return {Flux::kustomizationKind, u"team-%1"_s.arg(number % 12), u"app-%1"_s.arg(number)};
    }
    static ObjectId release(int number) { return {Flux::helmReleaseKind, app(number).namespaceName, app(number).name}; }

    explicit LargeGraph(int count)
    {
        const ObjectId source{Flux::gitRepositoryKind, "flux-system", "flux-system"};
        const ObjectId parent{Flux::kustomizationKind, "flux-system", "cluster-apps"};
        add({source, State::Ready});
        add({parent, State::Ready, {}, {{source, Link::Kind::Source}}});
        for (int number = 0; number < count; ++number) {
            Node node{app(number), State::Ready, {}, {{parent, Link::Kind::Parent}, {source, Link::Kind::Source}}};
            if (number > 2 && number % 2 == 0)
                node.links.append({app(number % 3)});
            if (number > 24 && number % 5 == 0)
                node.links.append({app(number - 12)});
            add(node);
            add({release(number), State::Ready, {}, {{node.id, Link::Kind::Parent}}});
        }
    }

    void fail(const ObjectId &id)
    {
        m_nodes[id].state = State::Failed;
        for (Node &node : m_nodes) {
            for (Link &link : node.links) {
                link.holdsUp = link.holdsUp || (link.needed == id && link.kind == Link::Kind::DependsOn);
                node.state = link.holdsUp ? State::Blocked : node.state;
            }
        }
    }

    [[nodiscard]] Graph graph() const { return Graph(m_nodes.values()); }

private:
    void add(const Node &node) { m_nodes.insert(node.id, node); }

    QMap<ObjectId, Node> m_nodes;
};
