#include "controllers/kustomizations/apply/cluster/fluxfinder.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

using Ids = QList<ObjectId>;

/// A large cluster has thousands of Deployments, and automatic mode searches at every pass.
constexpr Duration betweenReadsOfAll = 1min;

Task<Result<Ids>> listByImage(Cluster *cluster, StopToken stop)
{
    const Request request{{u"apis"_s, u"apps"_s, u"v1"_s, u"deployments"_s}};
    const auto list = co_await listAll(cluster->client(), request, deploymentKind, &parseAs<Installation>, stop);
    if (!list)
        co_return failure(list.error());
    Ids ids;
    for (const ObjectPtr &object : list->objects) {
        if (std::static_pointer_cast<const Installation>(object)->isKustomizeController)
            ids.append(object->id);
    }
    co_return ids;
}

} // namespace

FluxFinder::FluxFinder(Cluster &cluster, const Profile &unstated, const QString &stated)
    : m_home{&cluster}
    , m_unstated(unstated)
    , m_stated(FluxFlags::stated(stated, unstated))
{
}

Task<Result<>> FluxFinder::search(StopToken stop)
{
    Result<Ids> found = co_await searchEverywhere(stop);
    const bool seesEverywhere = found.has_value();
    if (failedWith(found, Error::Kind::Forbidden))
        found = co_await searchWhereAllowed(stop);
    if (!found)
        co_return failure(found.error());
    std::ranges::sort(*found);
    found->erase(std::unique(found->begin(), found->end()), found->end());
    m_deployments = *found;
    m_seesEverywhere = seesEverywhere;
    co_return {};
}

Task<Result<Ids>> FluxFinder::searchEverywhere(StopToken stop)
{
    const QList<Query> queries{{.type = deploymentKind, .fieldSelector = fieldEquals(u"metadata.name"_s, fluxManager)},
                               {.type = deploymentKind, .labelSelector = componentLabel + u'=' + fluxManager}};
    Ids found;
    for (const Query &query : queries) {
        const Result<Ids> ids = co_await listIds(m_home, query, stop);
        if (!ids)
            co_return ids;
        found += *ids;
    }
    const Instant now = m_home.cluster->client().clock().steady();
    if (found.isEmpty() && (!m_lastReadOfAll || now >= *m_lastReadOfAll + betweenReadsOfAll)) {
        const Result<Ids> ids = co_await listByImage(m_home.cluster, stop);
        if (!ids)
            co_return ids;
        m_knownByImage = *ids;
        m_lastReadOfAll = now;
    }
    co_return found + m_knownByImage;
}

Task<Result<Ids>> FluxFinder::searchWhereAllowed(StopToken stop)
{
    QStringList namespaces = co_await m_home.cluster->fallbackNamespaces(deploymentKind, stop);
    namespaces.prepend(fluxNamespace);
    Ids found;
    for (const QString &name : std::as_const(namespaces)) {
        const ObjectId id{deploymentKind, name, fluxManager};
        const Result<QJsonObject> deployment = co_await lookUp(m_home, id, {}, stop);
        if (!deployment && deployment.error().kind != Error::Kind::Forbidden)
            co_return failure(deployment.error());
        if (deployment && !deployment->isEmpty())
            found.append(id);
    }
    co_return found;
}

Task<Result<FluxFinder::Installations>> FluxFinder::read(StopToken stop)
{
    // An earlier member of the chain may have installed it since.
    if (m_deployments.isEmpty() && m_seesEverywhere) {
        if (const Result<> searched = co_await search(stop); !searched)
            co_return failure(searched.error());
    }
    const Ids ids = m_deployments;
    Installations installations;
    for (const ObjectId &id : ids) {
        const Result<QJsonObject> deployment = co_await lookUp(m_home, id, {}, stop);
        if (!deployment)
            co_return failure(deployment.error());
        if (!deployment->isEmpty())
            installations.emplaceBack(deploymentKind, *deployment);
    }
    co_return installations;
}

Task<Result<FluxFlags>> FluxFinder::flagsFor(ObjectId kustomization, QHash<ObjectId, QJsonObject> foreseen,
                                             StopToken stop)
{
    Result<Installations> all = co_await read(stop);
    if (failedWith(all, Error::Kind::Forbidden))
        co_return statedSince(u"you may not read kustomize-controller's Deployment"_s);
    if (!all)
        co_return failure(all.error());
    for (const auto &[id, json] : std::as_const(foreseen).asKeyValueRange()) {
        if (id.type != deploymentKind)
            continue;
        if (const Installation coming(id.type, json); coming.isKustomizeController) {
            all->removeIf([&coming](const Installation &present) { return present.id == coming.id; });
            all->append(coming);
        }
    }

    const Result<FluxFlags> common = commonFlagsOf(*all);
    if (all->size() < 2 || (common && common->assumption.isEmpty()))
        co_return common;
    Installations watching;
    for (const Installation &installation : std::as_const(*all)) {
        const Result<bool> isWatching = co_await watches(installation, kustomization, stop);
        if (!isWatching)
            co_return failure(isWatching.error());
        if (*isWatching)
            watching.append(installation);
    }
    co_return watching.isEmpty() ? common : commonFlagsOf(watching);
}

/// Shards divide the Kustomizations by label, and a controller may keep to its own namespace.
Task<Result<bool>> FluxFinder::watches(Installation installation, ObjectId kustomization, StopToken stop)
{
    const bool keepsToItsOwn = installation.arguments.switchOf(u"--watch-all-namespaces"_s) == false;
    if (keepsToItsOwn && installation.id.namespaceName != kustomization.namespaceName)
        co_return false;
    const Query query{kustomization.type, kustomization.namespaceName,
                      installation.arguments.value(u"--watch-label-selector"_s),
                      fieldEquals(u"metadata.name"_s, kustomization.name)};
    if (query.labelSelector.isEmpty())
        co_return true;
    const Result<Ids> selected = co_await listIds(m_home, query, stop);
    co_return selected.transform([](const Ids &ids) { return !ids.isEmpty(); });
}

Result<FluxFlags> FluxFinder::flagsOf(const Installation &installation) const
{
    Profile profile = m_unstated;
    profile.version = installation.version;
    std::optional<FluxFlags> flags = FluxFlags::of(installation.arguments, profile);
    if (!flags)
        return statedSince(u"%1 takes its flags from a script or a variable"_s.arg(installation.id.text()));
    if (!profile.version.isNull())
        return *flags;

    const Result<FluxFlags> stated = statedSince(u"%1 has no version in its image's tag"_s.arg(installation.id.text()));
    if (!stated)
        return stated;
    flags->profile.version = stated->profile.version;
    flags->assumption = u"Flux is taken to be %1, as --assume-flux says, with the flags of its Deployment."_s.arg(
        flags->profile.version.toString());
    return *flags;
}

Result<FluxFlags> FluxFinder::commonFlagsOf(const Installations &installations) const
{
    if (installations.isEmpty() && !m_seesEverywhere)
        return statedSince(
            u"you may not list Deployments, and kustomize-controller's is not among those you may read"_s);
    if (installations.isEmpty()) {
        const QString assumption = u"The cluster has no kustomize-controller, so this follows Flux %1 with no flags. "
                                   "--assume-flux states another."_s.arg(m_unstated.version.toString());
        return m_stated.value_or(FluxFlags{.profile = m_unstated, .assumption = assumption});
    }
    const Result<FluxFlags> first = flagsOf(installations.first());
    QStringList names;
    bool agree = true;
    for (const Installation &installation : installations) {
        names.append(installation.id.path());
        agree = agree && flagsOf(installation) == first;
    }
    return agree ? first : statedSince(u"the Deployments %1 differ in them"_s.arg(listed(names)));
}

Result<FluxFlags> FluxFinder::statedSince(const QString &doubt) const
{
    if (m_stated)
        return *m_stated;
    return failure(Error::Kind::Refused,
                   u"Flux's version and flags say what it applies, and as whom. They are unknown: %1."_s.arg(doubt),
                   u"State them, as in --assume-flux \"2.8 --default-service-account=default\"."_s);
}

} // namespace Pilothouse::Flux
