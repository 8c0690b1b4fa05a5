#include "controllers/kustomizations/render/crosschecks.h"

#include "controllers/kustomizations/specs/helmrelease.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <set>

namespace Pilothouse::Flux {
namespace {

/// An object, or with no name a kind, in the cluster that a kubeConfig names.
using Placed = std::pair<QString, ObjectId>;

/// A Kustomization or a maker, and whether it is Ready or has only been applied.
using Milestone = std::pair<ObjectId, bool>;

struct EarlyUse
{
    ObjectId user;
    ObjectId producer;
    Warning warning;
};

class CrossCheck
{
public:
    explicit CrossCheck(Report &report)
        : m_report(report)
    {
        for (const Row &row : std::as_const(report.rows)) {
            for (const RenderedObject &object : row.objects()) {
                const QString &cluster = row.remoteCluster;
                if (!isShared(object))
                    m_producers[{cluster, identityOf(object)}].append(row.id);
                if (object.id.type == crdKind)
                    m_producers[{cluster, {kindDefinedBy(object), {}, {}}}].append(row.id);
            }
            if (const std::optional<InstalledRelease> &installation = row.installation;
                installation && installation->makesNamespace)
                m_madeOnTheWay.insert({row.remoteCluster, {namespaceKind, {}, installation->targetNamespace}});
            if (const std::optional<ObjectId> producer = row.producer();
                producer && (row.kustomization || row.isMaker()))
                m_children[*producer].append(row.id);
        }
    }

    void run(const StopToken &stop)
    {
        for (Row &row : m_report.rows) {
            if (stop.stop_requested())
                return;
            std::set<ObjectId> needsSeen;
            for (const RenderedObject &object : row.objects()) {
                if (!isShared(object))
                    checkUnique(row, object);
                for (const ObjectId &need : needsOf(row, object)) {
                    if (needsSeen.insert(need).second)
                        checkAwaited(row, object, need);
                }
            }
        }
        warnOfEarlyUses();
    }

private:
    /// Flux makes a CRD of a chart's crds/ only if there is none, and Helm's hooks come and go.
    static bool isShared(const RenderedObject &object) { return object.isFromCrdFolder || isHelmHook(object); }

    static GroupKind kindDefinedBy(const Manifest &crd)
    {
        const QJsonValue spec = crd.json[u"spec"];
        return {spec[u"group"].toString(), spec[u"names"][u"kind"].toString()};
    }

    static QString nameOf(const ObjectId &producer)
    {
        return producer.type == kustomizationKind ? producer.path() : producer.type.kind + u' ' + producer.path();
    }

    static ObjectId identityOf(const Manifest &object)
    {
        return object.id.type == namespaceKind ? ObjectId{namespaceKind, {}, object.id.name} : object.id;
    }

    /// Leaves out what must be there for the Kustomization itself to exist.
    static QList<ObjectId> needsOf(const Row &row, const Manifest &object)
    {
        const QString &name = object.id.namespaceName;
        const bool isLocal = row.remoteCluster.isEmpty();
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
        const QList<ObjectId> producers = m_producers.value({row.remoteCluster, identityOf(object)});
        if (producers.size() < 2)
            return;
        const ObjectId &other = producers.first() == row.id ? producers.last() : producers.first();
        const QString more = producers.size() > 2 ? u" and %1 more"_s.arg(producers.size() - 2) : QString();
        const QString message =
            u"%1 %2 is also produced by %3%4. They will overwrite each other, and either may prune it."_s;
        row.warnings.append({message.arg(object.id.type.kind, object.id.path(), nameOf(other), more),
                             object.origin.start, object.origin.start.before(u"twice"_s)});
    }

    void checkAwaited(Row &row, const Manifest &object, const ObjectId &need)
    {
        const Placed placed{row.remoteCluster, need};
        const QList<ObjectId> producers = m_producers.value(placed);
        if (producers.isEmpty() || producers.contains(row.id) || m_madeOnTheWay.contains(placed))
            return;
        if (awaits(row.id, placed)) {
            m_awaited.insert(producers.first());
            return;
        }
        const QString what = need.name.isEmpty() ? u"the CRD of "_s + need.type.kind : u"the namespace "_s + need.name;
        const QString message =
            u"%1 %2 needs %3, which %4 makes, but nothing makes it wait for that. Add it to dependsOn."_s;
        const Warning warning{message.arg(object.id.type.kind, object.id.name, what, nameOf(producers.first())),
                              object.origin.start, producers.first().text()};
        m_early.append({row.id, producers.first(), warning});
    }

    /// Many repositories order nothing, and leave a fresh cluster to Flux's retries, or install their CRDs beforehand.
    /// Only where waiting is the habit is one that does not wait likely to be a slip.
    void warnOfEarlyUses()
    {
        constexpr qsizetype fewestToBeAHabit = 5;
        for (const EarlyUse &use : std::as_const(m_early)) {
            if (m_early.size() < fewestToBeAHabit || m_awaited.contains(use.producer))
                m_report.rows[use.user].warnings.append(use.warning);
        }
    }

    /// A parent has only been applied by the time its child runs. A dependency is Ready, and if it waits for what it
    /// applies, so are its children.
    [[nodiscard]] QList<Milestone> milestonesBefore(const Milestone &milestone) const
    {
        const auto &[id, isReady] = milestone;
        const auto row = m_report.rows.constFind(id);
        if (row == m_report.rows.cend())
            return {};
        QList<Milestone> earlier;
        for (const Link &link : row->links)
            earlier.append({link.needed, link.kind == Link::Kind::DependsOn});
        if (isReady && (row->isMaker() || (row->kustomization && row->kustomization->waitsForChildren))) {
            for (const ObjectId &child : m_children.value(id))
                earlier.append({child, true});
        }
        return earlier;
    }

    bool awaits(const ObjectId &id, const Placed &need)
    {
        QHash<Milestone, bool> &known = m_isAwaited[need];
        if (known.isEmpty()) {
            for (const ObjectId &producer : m_producers.value(need)) {
                known.insert({producer, false}, true);
                known.insert({producer, true}, true);
            }
        }
        const Milestone start{id, false};
        QHash<Milestone, Milestone> reachedFrom{{start, start}};
        QList<Milestone> pending{start};
        while (!pending.isEmpty()) {
            Milestone milestone = pending.takeFirst();
            if (known.value(milestone)) {
                for (; milestone != start; milestone = reachedFrom.value(milestone))
                    known.insert(milestone, true);
                return true;
            }
            for (const Milestone &earlier :
                 known.contains(milestone) ? QList<Milestone>() : milestonesBefore(milestone)) {
                if (!reachedFrom.contains(earlier))
                    pending.append(reachedFrom.insert(earlier, milestone).key());
            }
        }
        for (const Milestone &milestone : reachedFrom.keys())
            known.insert(milestone, false);
        return false;
    }

    Report &m_report;
    QHash<Placed, QList<ObjectId>> m_producers;
    Adjacency m_children;
    QList<EarlyUse> m_early;
    QSet<ObjectId> m_awaited; ///< The producers that someone waits for.
    QSet<Placed> m_madeOnTheWay; ///< By createNamespace.
    QHash<Placed, QHash<Milestone, bool>> m_isAwaited; ///< Kept, or each link of a chain would walk all of it.
};

} // namespace

void crossCheck(Report &report, const StopToken &stop)
{
    CrossCheck(report).run(stop);
}

} // namespace Pilothouse::Flux
