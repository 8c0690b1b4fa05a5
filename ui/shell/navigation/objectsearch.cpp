#include "ui/shell/navigation/objectsearch.h"

#include "core/objects/kinds.h"
#include "ui/shell/navigation/pagestack.h"
#include "ui/shell/navigation/paletteentries.h"

namespace Pilothouse {

ObjectSearch::ObjectSearch(Cluster &cluster, PageStack &pages, QObject *parent)
    : QObject(parent)
    , m_cluster(cluster)
    , m_pages(pages)
{
    connect(&cluster.discovery(), &Discovery::refreshed, this, &ObjectSearch::found);
}

void ObjectSearch::lookFor(const QString &query)
{
    static const QList<GroupKind> common{podKind,
                                         deploymentKind,
                                         statefulSetKind,
                                         daemonSetKind,
                                         cronJobKind,
                                         jobKind,
                                         serviceKind,
                                         configMapKind,
                                         secretKind,
                                         persistentVolumeClaimKind,
                                         nodeKind,
                                         namespaceKind,
                                         {u"networking.k8s.io"_s, u"Ingress"_s}};
    const QStringList words = Palette::wordsIn(query.toLower());
    const auto isWord = [&words](const QString &name) { return words.contains(name); };
    for (const ApiResource &resource : m_cluster.discovery().known()) {
        const bool isNamed = words.size() > 1 && std::ranges::any_of(resource.names(), isWord);
        const bool isWanted = isNamed || (query.size() > 2 && common.contains(resource.type));
        if (isWanted && resource.verbs.contains(u"list") && !m_objects.contains(resource.type))
            list(resource.type, m_scope.token());
    }
}

Task<> ObjectSearch::list(GroupKind type, StopToken stop)
{
    m_objects.insert(type, {});
    QStringList namespaces{QString()};
    while (!namespaces.isEmpty()) {
        const Query query{.type = type, .namespaceName = namespaces.takeFirst(), .metadataOnly = true};
        const Result<QList<ObjectPtr>> objects = co_await m_cluster.list<Object>(query, stop);
        if (query.namespaceName.isEmpty() && failedWith(objects, Error::Kind::Forbidden))
            namespaces = co_await m_cluster.fallbackNamespaces(type, stop);
        for (const ObjectPtr &object : objects.value_or(QList<ObjectPtr>()))
            m_objects[type].append(object->id);
    }
    if (!stop.stop_requested())
        emit found();
}

QList<Palette::Entry> ObjectSearch::kindEntries() const
{
    QList<ApiResource> resources = m_cluster.discovery().known();
    std::ranges::sort(resources, {}, &ApiResource::type);
    QList<Palette::Entry> entries;
    for (const ApiResource &resource : std::as_const(resources)) {
        const auto open = [pages = &m_pages, kind = resource.fullName()] { pages->showKind(kind); };
        if (resource.verbs.contains(u"list"))
            entries.append({.title = resource.type.kind,
                            .detail = tr("Kind · %1").arg(resource.fullName()),
                            .take = open,
                            .aliases = resource.names()});
    }
    return entries;
}

QList<Palette::Entry> ObjectSearch::objectEntries(const std::function<bool(const ObjectId &)> &isListed) const
{
    const KindNames names = kindNamesIn(m_cluster.discovery());
    QList<Palette::Entry> entries;
    for (const QList<ObjectId> &ids : m_objects) {
        for (const ObjectId &id : ids) {
            if (!isListed(id))
                entries.append(entryFor(id, names, m_pages));
        }
    }
    return entries;
}

} // namespace Pilothouse
