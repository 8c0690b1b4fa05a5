#include "ui/pages/graph/outline.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/text.h"

#include <QCollator>

namespace Pilothouse {
namespace {

/// A Kustomization with more releases than this is a catalogue of them, and they stand by themselves.
constexpr qsizetype mostHostedReleases = 3;
constexpr int deepestIndent = 2;

bool isApplier(const ObjectId &id)
{
    return id.type == Flux::kustomizationKind || id.type == Flux::helmReleaseKind || id.type == Flux::resourceSetKind;
}

std::optional<ObjectId> linkedBy(const Node &node, Link::Kind kind)
{
    const auto link = std::ranges::find(node.links, kind, &Link::kind);
    return link == node.links.end() ? std::nullopt : std::optional(link->needed);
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

template<typename Key>
qsizetype largestShareOf(const QHash<ObjectId, Key> &keys, Key *commonest = nullptr)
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
        for (Node node : graph.nodes()) {
            if (!ids.contains(node.id))
                continue;
            node.links.removeIf([&](const Link &link) { return !ids.contains(link.needed) || link.needed == node.id; });
            for (const Link &link : std::as_const(node.links))
                noteUser(link.needed, node.id);
            m_nodes.append(node);
        }
    }

    Outline run(std::optional<Grouping> grouping)
    {
        findHosts();
        QHash<ObjectId, QString> byNamespace;
        QHash<ObjectId, QString> byParent;
        for (const Node &node : std::as_const(m_nodes)) {
            if (m_outline.hosts.contains(node.id))
                continue;
            byNamespace.insert(node.id, node.id.namespaceName.isEmpty() ? u"no namespace"_s : node.id.namespaceName);
            byParent.insert(node.id,
                            linkedBy(node, Link::Kind::Parent).value_or(ObjectId{{}, {}, u"no parent"_s}).name);
        }
        spreadByReleases(byNamespace);
        const bool isParentBetter = isMost(largestShareOf(byNamespace), byNamespace.size())
                                    && largestShareOf(byParent) < largestShareOf(byNamespace);
        m_outline.grouping = grouping.value_or(isParentBetter ? Grouping::Parent : Grouping::Namespace);
        formGroups(m_outline.grouping == Grouping::Parent ? byParent : byNamespace);
        m_outline.caption = caption();
        return m_outline;
    }

private:
    static bool isMost(qsizetype part, qsizetype whole) { return part * 10 >= whole * 7; }

    void noteUser(const ObjectId &needed, const ObjectId &user)
    {
        if (isApplier(needed))
            return;
        if (const auto known = m_soleUsers.find(needed); known == m_soleUsers.end())
            m_soleUsers.insert(needed, user);
        else if (*known != user)
            known->reset();
    }

    void host(const ObjectId &guest, const ObjectId &by)
    {
        if (m_outline.memberAround(by) == guest)
            return;
        m_outline.hosts.insert(guest, by);
        m_outline.guests[by].append(guest);
    }

    void findHosts()
    {
        QMap<ObjectId, QList<ObjectId>> releases;
        for (const Node &node : std::as_const(m_nodes)) {
            const std::optional<ObjectId> parent = linkedBy(node, Link::Kind::Parent);
            if (parent && node.id.type == Flux::helmReleaseKind)
                releases[*parent].append(node.id);
        }
        for (const auto &[parent, own] : releases.asKeyValueRange()) {
            for (const ObjectId &release : own.size() <= mostHostedReleases ? own : QList<ObjectId>())
                host(release, parent);
        }
        for (const Node &node : std::as_const(m_nodes)) {

            if (const std::optional<ObjectId> maker = linkedBy(node, Link::Kind::Maker); maker && !isApplier(node.id))
                host(node.id, *maker);
            else if (const std::optional<ObjectId> user = m_soleUsers.value(node.id))
                host(node.id, *user);
        }
    }

    /// Many repositories keep every Kustomization in flux-system. People then know one by where its release goes.
    void spreadByReleases(QHash<ObjectId, QString> &namespaces) const
    {
        if (!isMost(largestShareOf(namespaces), namespaces.size()))
            return;
        for (auto entry = namespaces.begin(); entry != namespaces.end(); ++entry) {
            if (const ObjectId first = m_outline.guests.value(entry.key()).value(0);
                first.type == Flux::helmReleaseKind)
                *entry = first.namespaceName;
        }
    }

    void formGroups(const QHash<ObjectId, QString> &titles)
    {
        QHash<ObjectId, QList<ObjectId>> dependencies;
        for (const Node &node : std::as_const(m_nodes)) {
            const ObjectId member = m_outline.memberAround(node.id);
            for (const Link &link : node.links) {
                const ObjectId needed = m_outline.memberAround(link.needed);
                if (link.kind == Link::Kind::DependsOn && needed != member && !dependencies[member].contains(needed)) {
                    dependencies[member].append(needed);
                    ++m_outline.hubs[needed];
                }
            }
        }
        m_outline.hubs.removeIf([](const auto entry) { return entry.value() < Outline::hubSize; });

        // The nodes are in the order of their ids, which settles ties.
        QList<ObjectId> ids;
        for (const Node &node : std::as_const(m_nodes)) {
            if (titles.contains(node.id))
                ids.append(node.id);
        }
        std::ranges::stable_sort(ids, isBeforeByName, &ObjectId::name);
        QHash<QString, QList<ObjectId>> byTitle;
        QSet<ObjectId> followers;
        for (const ObjectId &id : std::as_const(ids)) {
            const QString title = titles.value(id);
            byTitle[title].append(id);
            const QList<ObjectId> needs = dependencies.value(id);
            const auto leader = std::ranges::find_if(needs, [&](const ObjectId &needed) {
                return titles.value(needed) == title && !m_outline.hubs.contains(needed);
            });
            m_outline.undrawnLinks += needs.size() - (leader == needs.end() ? 0 : 1);
            if (leader != needs.end())
                m_followers[*leader].append(*followers.insert(id));
        }
        QStringList order = byTitle.keys();
        std::ranges::sort(order, isBeforeByName);
        for (const QString &title : std::as_const(order)) {
            Outline::Group &group = m_outline.groups.emplaceBack(title);
            QList<ObjectId> members = byTitle.value(title);
            // The members of a loop all follow one another, and come last.
            std::ranges::stable_partition(members,
                                          [&followers](const ObjectId &id) { return !followers.contains(id); });
            for (const ObjectId &id : std::as_const(members))
                addChain(group, id);
        }
    }

    void addChain(Outline::Group &group, const ObjectId &first)
    {
        for (QList<Outline::Member> pending{{first}}; !pending.isEmpty();) {
            const Outline::Member member = pending.takeLast();
            if (m_listed.contains(member.id))
                continue;
            m_listed.insert(member.id);
            group.members.emplaceBack(member).guests = m_outline.allGuestsOf(member.id);
            for (const ObjectId &follower : m_followers.value(member.id) | std::views::reverse)
                pending.append({follower, member.id, std::min(member.depth + 1, deepestIndent)});
        }
    }

    [[nodiscard]] QString caption() const
    {
        QMap<std::pair<int, QString>, qsizetype> counts;
        QHash<ObjectId, ObjectId> parents;
        QHash<ObjectId, ObjectId> sources;
        qsizetype kustomizations = 0;
        for (const Node &node : m_nodes) {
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
            if (const std::optional<ObjectId> parent = linkedBy(node, Link::Kind::Parent))
                parents.insert(node.id, *parent);
            if (const std::optional<ObjectId> source = linkedBy(node, Link::Kind::Source))
                sources.insert(node.id, *source);
        }
        QStringList parts;
        for (const auto &[kind, count] : counts.asKeyValueRange())
            parts.append(counted(count, kind.second));
        QStringList sentences{parts.join(u", ")};
        const auto tellOfMost = [&](const QHash<ObjectId, ObjectId> &links, const QString &words) {
            ObjectId commonest;
            if (const qsizetype share = largestShareOf(links, &commonest); share > 1 && isMost(share, kustomizations))
                sentences.append(words.arg(u"%L1"_s.arg(share), commonest.type.kind, commonest.name));
        };
        tellOfMost(parents, u"%1 applied by %2 %3"_s);
        tellOfMost(sources, u"%1 from %2 %3"_s);
        return oneLine(sentences.join(u"  ·  "));
    }

    QList<Node> m_nodes;
    QHash<ObjectId, std::optional<ObjectId>> m_soleUsers; ///< No value for what several need. Appliers are left out.
    QHash<ObjectId, QList<ObjectId>> m_followers;
    QSet<ObjectId> m_listed;
    Outline m_outline;
};

} // namespace

Outline Outline::of(const Graph &graph, const QSet<ObjectId> &nodes, std::optional<Grouping> grouping)
{
    return Outliner(graph, nodes).run(grouping);
}

ObjectId Outline::memberAround(ObjectId id) const
{
    while (hosts.contains(id))
        id = hosts.value(id);
    return id;
}

QList<ObjectId> Outline::allGuestsOf(const ObjectId &id) const
{
    QList<ObjectId> all;
    for (const ObjectId &guest : guests.value(id))
        all += QList{guest} + allGuestsOf(guest);
    return all;
}

} // namespace Pilothouse
