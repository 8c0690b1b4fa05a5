#include "controllers/kustomizations/render/crosschecks.h"

#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

const GroupKind namespaceKind{{}, u"Namespace"_s};
const GroupKind definitionKind{u"apiextensions.k8s.io"_s, u"CustomResourceDefinition"_s};

/// An object, or with no name a kind, in the cluster that a kubeConfig names.
using Placed = std::pair<QString, ObjectId>;

class CrossCheck
{
public:
    explicit CrossCheck(Report &report)
        : m_report(report)
    {
        for (const Row &row : std::as_const(report.rows)) {
            for (const RenderedObject &object : row.objects()) {
                const QString &cluster = row.kustomization->remoteCluster;
                m_producers[{cluster, identityOf(object)}].append(row.id);
                const QJsonValue spec = object.json[u"spec"];
                if (object.id.type == definitionKind)
                    m_producers[{cluster, {{spec[u"group"].toString(), spec[u"names"][u"kind"].toString()}, {}, {}}}]
                        .append(row.id);
            }
            if (const std::optional<ObjectId> parent = row.parent; parent && row.kustomization)
                m_children[*parent].append(row.id);
        }
    }

    void run()
    {
        for (Row &row : m_report.rows) {
            QSet<ObjectId> needsSeen;
            for (const RenderedObject &object : row.objects()) {
                checkUnique(row, object);
                for (const ObjectId &need : needsOf(row, object)) {
                    if (!needsSeen.contains(need))
                        checkAwaited(row, object, *needsSeen.insert(need));
                }
            }
        }
    }

private:
    static ObjectId identityOf(const Manifest &object)
    {
        return object.id.type == namespaceKind ? ObjectId{namespaceKind, {}, object.id.name} : object.id;
    }

    /// Leaves out what must be there for the Kustomization itself to exist.
    static QList<ObjectId> needsOf(const Row &row, const Manifest &object)
    {
        const QString &name = object.id.namespaceName;
        const bool isLocal = row.kustomization->remoteCluster.isEmpty();
        QList<ObjectId> needs;
        if (!isLocal || !object.id.type.group.endsWith(u".fluxcd.io"))
            needs.append({object.id.type, {}, {}});
        const bool isGiven = name == u"default" || name.startsWith(u"kube-")
                             || (isLocal && (name == fluxNamespace || name == row.id.namespaceName));
        if (!name.isEmpty() && !isGiven)
            needs.append({namespaceKind, {}, name});
        return needs;
    }

    void checkUnique(Row &row, const Manifest &object) const
    {
        const QList<ObjectId> producers = m_producers.value({row.kustomization->remoteCluster, identityOf(object)});
        if (producers.size() < 2)
            return;
        const ObjectId &other = producers.first() == row.id ? producers.last() : producers.first();
        const QString more = producers.size() > 2 ? u" and %1 more"_s.arg(producers.size() - 2) : QString();
        const QString message =
            u"%1 %2 is also produced by %3%4. They will overwrite each other, and either may prune it."_s;
        row.warnings.append(
            {message.arg(object.id.type.kind, object.id.path(), other.path(), more), object.origin.start});
    }

    void checkAwaited(Row &row, const Manifest &object, const ObjectId &need) const
    {
        const QList<ObjectId> producers = m_producers.value({row.kustomization->remoteCluster, need});
        if (producers.isEmpty() || producers.contains(row.id) || awaitsAny(row.id, producers))
            return;
        const QString what = need.name.isEmpty() ? u"the CRD of "_s + need.type.kind : u"the namespace "_s + need.name;
        const QString message =
            u"%1 %2 needs %3, which %4 makes, but nothing makes it wait for that. Add it to dependsOn."_s;
        row.warnings.append(
            {message.arg(object.id.type.kind, object.id.name, what, producers.first().path()), object.origin.start});
    }

    /// A parent has only been applied by the time its child runs. A dependency is Ready, and if it waits for what it
    /// applies, so are its children.
    [[nodiscard]] bool awaitsAny(const ObjectId &start, const QList<ObjectId> &producers) const
    {
        QList<std::pair<ObjectId, bool>> pending{{start, false}};
        QSet<std::pair<ObjectId, bool>> seen;
        while (!pending.isEmpty()) {
            const auto [id, isReady] = pending.takeLast();
            const auto row = m_report.rows.constFind(id);
            if (row == m_report.rows.cend() || seen.contains({id, isReady}))
                continue;
            if (producers.contains(id))
                return true;
            seen.insert({id, isReady});
            for (const Link &link : row->links)
                pending.append({link.needed, link.kind == Link::Kind::DependsOn});
            if (isReady && row->kustomization && row->kustomization->waitsForChildren) {
                for (const ObjectId &child : m_children.value(id))
                    pending.append({child, true});
            }
        }
        return false;
    }

    Report &m_report;
    QHash<Placed, QList<ObjectId>> m_producers;
    Adjacency m_children;
};

} // namespace

void crossCheck(Report &report)
{
    CrossCheck(report).run();
}

} // namespace Pilothouse::Flux
