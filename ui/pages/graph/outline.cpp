#include "ui/pages/graph/outline.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/text.h"

#include <QCollator>
#include <QVarLengthArray>

namespace Pilothouse {
namespace {

/// A Kustomization with more releases than this is a catalogue of them, and they stand by themselves.
constexpr qsizetype mostHostedReleases = 3;
constexpr int deepestIndent = 2;

bool isApplier(const ObjectId &id)
{
    return id.type == Flux::kustomizationKind || id.type == Flux::helmReleaseKind || id.type == Flux::resourceSetKind;
}

/// "app-9" comes before "app-10".
bool isBeforeByName(const QString &left, const QString &right)
{
    static const QCollator collator = [] {
        QCollator numeric(QLocale::English);
        numeric.setNumericMode(true);
        return numeric;
    }();
    return collator.compare(left, right) < 0;
}

/// A node with pointers in place of ids, since hashing an id costs more than any step here.
struct Vertex
{
    struct Edge
    {
        Vertex *needed;
        Link::Kind kind;
    };

    [[nodiscard]] Vertex *linkedBy(Link::Kind kind) const
    {
        const auto edge = std::ranges::find(edges, kind, &Edge::kind);
        return edge == edges.end() ? nullptr : edge->needed;
    }

    /// The one that it is, or is a guest of at any depth.
    Vertex *member()
    {
        Vertex *outermost = this;
        while (outermost->host)
            outermost = outermost->host;
        return outermost;
    }
    [[nodiscard]] bool isHub() const { return dependentCount >= Outline::hubSize; }

    const Node &node;
    QList<Edge> edges = {};
    std::optional<Vertex *> soleUser = {}; ///< Null if several need it.
    Vertex *host = nullptr;
    Vertex *firstGuest = nullptr;

    // Of a member.
    QString title = {};
    QList<Vertex *> dependencies = {};
    qsizetype dependentCount = 0;
    QList<Vertex *> followers = {};
    bool isFollower = false;
    bool isListed = false;
};

template<typename Key>
qsizetype largestShareOf(const QList<Key> &keys, Key *commonest = nullptr)
{
    QMap<Key, qsizetype> counts;
    for (const Key &key : keys)
        ++counts[key];
    const auto largest = std::max_element(counts.cbegin(), counts.cend());
    if (largest != counts.cend() && commonest)
        *commonest = largest.key();
    return largest == counts.cend() ? 0 : *largest;
}

class Outliner
{
public:
    Outliner(const Graph &graph, const QSet<ObjectId> &ids)
    {
        for (const Node &node : graph.nodes()) {
            if (ids.contains(node.id))
                m_vertices.emplace_back(node);
        }
        QHash<ObjectId, Vertex *> byId;
        byId.reserve(ids.size());
        for (Vertex &vertex : m_vertices)
            byId.insert(vertex.node.id, &vertex);
        for (Vertex &vertex : m_vertices) {
            for (const Link &link : vertex.node.links) {
                Vertex *needed = byId.value(link.needed);
                if (!needed || needed == &vertex)
                    continue;
                vertex.edges.append({needed, link.kind});
                needed->soleUser = needed->soleUser.value_or(&vertex) == &vertex ? &vertex : nullptr;
            }
        }
    }

    Outline run(std::optional<Grouping> grouping)
    {
        findHosts();
        for (Vertex &vertex : m_vertices) {
            if (!vertex.host)
                m_members.append(&vertex);
        }
        chooseTitles(grouping);
        findDependencies();
        formGroups();
        m_outline.caption = caption();
        return m_outline;
    }

private:
    static bool isMost(qsizetype part, qsizetype whole) { return part * 10 >= whole * 7; }

    void host(Vertex &guest, Vertex &by)
    {
        if (by.member() == &guest)
            return;
        guest.host = &by;
        by.firstGuest = by.firstGuest ? by.firstGuest : &guest;
        m_outline.hosts.insert(guest.node.id, by.node.id);
        m_outline.guests[by.node.id].append(guest.node.id);
    }

    void findHosts()
    {
        QMap<Vertex *, QList<Vertex *>> releases;
        for (Vertex &vertex : m_vertices) {
            if (Vertex *parent = vertex.linkedBy(Link::Kind::Parent);
                parent && vertex.node.id.type == Flux::helmReleaseKind)
                releases[parent].append(&vertex);
        }
        for (const auto &[parent, own] : releases.asKeyValueRange()) {
            for (Vertex *release : own.size() <= mostHostedReleases ? own : QList<Vertex *>())
                host(*release, *parent);
        }
        for (Vertex &vertex : m_vertices) {
            Vertex *maker = vertex.linkedBy(Link::Kind::Maker);
            if (Vertex *by = maker ? maker : vertex.soleUser.value_or(nullptr); by && !isApplier(vertex.node.id))
                host(vertex, *by);
        }
    }

    void chooseTitles(std::optional<Grouping> grouping)
    {
        const QStringList byNamespace = namespacesOfMembers();
        QStringList byParent;
        for (const Vertex *member : std::as_const(m_members)) {
            const Vertex *parent = member->linkedBy(Link::Kind::Parent);
            byParent.append(parent ? parent->node.id.name : u"no parent"_s);
        }
        const qsizetype largestNamespace = largestShareOf(byNamespace);
        const bool isParentBetter =
            isMost(largestNamespace, m_members.size()) && largestShareOf(byParent) < largestNamespace;
        m_outline.grouping = grouping.value_or(isParentBetter ? Grouping::Parent : Grouping::Namespace);
        for (qsizetype i = 0; i < m_members.size(); ++i)
            m_members[i]->title = (m_outline.grouping == Grouping::Parent ? byParent : byNamespace).at(i);
    }

    [[nodiscard]] QStringList namespacesOfMembers() const
    {
        QStringList namespaces;
        for (const Vertex *member : m_members) {
            const QString &own = member->node.id.namespaceName;
            namespaces.append(own.isEmpty() ? u"no namespace"_s : own);
        }
        if (!isMost(largestShareOf(namespaces), namespaces.size()))
            return namespaces;
        // Many repositories keep every Kustomization in flux-system. People then know one by where its release goes.
        for (qsizetype i = 0; i < m_members.size(); ++i) {
            if (const Vertex *guest = m_members[i]->firstGuest; guest && guest->node.id.type == Flux::helmReleaseKind)
                namespaces[i] = guest->node.id.namespaceName;
        }
        return namespaces;
    }

    void findDependencies()
    {
        for (Vertex &vertex : m_vertices) {
            Vertex *member = vertex.member();
            for (const Vertex::Edge &edge : std::as_const(vertex.edges)) {
                Vertex *needed = edge.needed->member();
                if (edge.kind == Link::Kind::DependsOn && needed != member && !member->dependencies.contains(needed)) {
                    member->dependencies.append(needed);
                    ++needed->dependentCount;
                }
            }
        }
        for (const Vertex *member : std::as_const(m_members)) {
            if (member->isHub())
                m_outline.hubs.insert(member->node.id, member->dependentCount);
        }
    }

    void formGroups()
    {
        // They are in the order of their ids, which settles ties.
        std::ranges::stable_sort(m_members, isBeforeByName,
                                 [](const Vertex *member) -> const QString & { return member->node.id.name; });
        QHash<QString, QList<Vertex *>> byTitle;
        for (Vertex *member : std::as_const(m_members)) {
            byTitle[member->title].append(member);
            const QList<Vertex *> &needs = member->dependencies;
            const auto leader = std::ranges::find_if(
                needs, [member](const Vertex *needed) { return needed->title == member->title && !needed->isHub(); });
            member->isFollower = leader != needs.end();
            m_outline.undrawnLinks += needs.size() - (member->isFollower ? 1 : 0);
            if (member->isFollower)
                (*leader)->followers.append(member);
        }
        QStringList order = byTitle.keys();
        std::ranges::sort(order, isBeforeByName);
        for (const QString &title : std::as_const(order)) {
            Outline::Group &group = m_outline.groups.emplaceBack(title);
            QList<Vertex *> members = byTitle.value(title);
            // The members of a loop all follow one another, and come last.
            std::ranges::stable_partition(members, std::not_fn(&Vertex::isFollower));
            for (Vertex *member : std::as_const(members))
                addChain(group, member);
        }
    }

    void addChain(Outline::Group &group, Vertex *first) const
    {
        struct Line
        {
            Vertex *vertex;
            const Vertex *leader = nullptr;
            int depth = 0;
        };

        for (QVarLengthArray<Line> pending{{first}}; !pending.isEmpty();) {
            const auto [vertex, leader, depth] = pending.last();
            pending.removeLast();
            if (std::exchange(vertex->isListed, true))
                continue;
            const ObjectId &id = vertex->node.id;
            group.members.append({id, leader ? std::optional(leader->node.id) : std::nullopt, depth,
                                  vertex->firstGuest ? m_outline.allGuestsOf(id) : QList<ObjectId>()});
            for (Vertex *follower : std::as_const(vertex->followers) | std::views::reverse)
                pending.append({follower, vertex, std::min(depth + 1, deepestIndent)});
        }
    }

    [[nodiscard]] QString caption() const
    {
        QMap<std::pair<int, QString>, qsizetype> counts;
        QList<const Vertex *> parents;
        QList<const Vertex *> sources;
        qsizetype kustomizations = 0;
        for (const Vertex &vertex : m_vertices) {
            const Node &node = vertex.node;
            const GroupKind &type = node.id.type;
            if (type.group == Flux::sourceGroup)
                ++counts[{2, u"source"_s}];
            else if (isApplier(node.id))
                ++counts[{type == Flux::kustomizationKind ? 0 : 1, type.kind}];
            else
                ++counts[{3, u"other object"_s}];
            if (type != Flux::kustomizationKind)
                continue;
            ++kustomizations;
            if (const Vertex *parent = vertex.linkedBy(Link::Kind::Parent))
                parents.append(parent);
            if (const Vertex *source = vertex.linkedBy(Link::Kind::Source))
                sources.append(source);
        }
        QStringList parts;
        for (const auto &[kind, count] : counts.asKeyValueRange())
            parts.append(counted(count, kind.second));
        QStringList sentences{parts.join(u", ")};
        const auto tellOfMost = [&](const QList<const Vertex *> &links, const QString &words) {
            const Vertex *commonest = nullptr;
            if (const qsizetype share = largestShareOf(links, &commonest); share > 1 && isMost(share, kustomizations))
                sentences.append(words.arg(u"%L1"_s.arg(share), commonest->node.id.type.kind, commonest->node.id.name));
        };
        tellOfMost(parents, u"%1 applied by %2 %3"_s);
        tellOfMost(sources, u"%1 from %2 %3"_s);
        return oneLine(sentences.join(u"  ·  "));
    }

    std::vector<Vertex> m_vertices; ///< In the order of their ids, and so are their addresses.
    QList<Vertex *> m_members; ///< Those that are no guests.
    Outline m_outline;
};

} // namespace

Outline Outline::of(const Graph &graph, const QSet<ObjectId> &nodes, std::optional<Grouping> grouping)
{
    return Outliner(graph, nodes).run(grouping);
}

QList<ObjectId> Outline::allGuestsOf(const ObjectId &id) const
{
    QList<ObjectId> all;
    for (const ObjectId &guest : guests.value(id))
        all += QList{guest} + allGuestsOf(guest);
    return all;
}

} // namespace Pilothouse
