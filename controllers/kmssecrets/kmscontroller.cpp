#include "controllers/kmssecrets/kmscontroller.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {
namespace {

const QString operatorNamespace = u"kms-operator-system"_s;

constexpr int maxTargetWrites = 4;

bool feeds(const KmsSecret &resource, const Workload &workload)
{
    return std::ranges::any_of(resource.targets,
                               [&](const Target &target) { return workload.consumed.contains(target.id); });
}

} // namespace

ControllerInfo KmsController::describe()
{
    return {.name = u"kmssecrets"_s,
            .title = u"KMS secrets"_s,
            .noun = kmsSecretKind.kind,
            .columns = columns(),
            .counterpartName = u"The KMS operator"_s,
            // A silent KMS must not hold up the resources of another.
            .concurrentPasses = 128,
            .checksOnRequest = true};
}

KmsController::OperatorConfig::OperatorConfig(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , host(json[u"data"][u"hostAPI"].toString())
{
}

KmsController::KmsController(Cluster &cluster, Clock &clock, Settings settings)
    : m_cluster(cluster)
    , m_clock(clock)
    , m_settings(std::move(settings))
    , m_fetcher(cluster, clock, m_settings)
{
}

void KmsController::start()
{
    m_resources = m_cluster.watch<KmsSecret>({kmsSecretKind});
    connect(m_resources.notifier(), &UntypedStore::changed, this, &KmsController::followResources);
    connect(m_resources.notifier(), &UntypedStore::statusChanged, this, &Controller::statusChanged);
    m_config = m_cluster.watch<OperatorConfig>(
        {configMapKind, operatorNamespace, {}, fieldEquals(u"metadata.name"_s, u"kms-config"_s)});
    connect(m_config.notifier(), &UntypedStore::changed, this, &KmsController::startAfresh);
    connect(m_config.notifier(), &UntypedStore::statusChanged, this, &Controller::statusChanged);
    for (const GroupKind &type : workloadKinds()) {
        const UntypedStore *store = m_workloads.emplaceBack(m_cluster.watch<Workload>({type})).notifier();
        connect(store, &UntypedStore::changed, this, &KmsController::followWorkloads);
        connect(store, &UntypedStore::statusChanged, this, &Controller::statusChanged);
        followWorkloads(m_workloads.last().ids());
    }
    m_operator = std::make_unique<CounterpartWatch>(
        m_cluster, CounterpartWatch::Signs{u"cf2b8c44.lux.network"_s, operatorNamespace});
    connect(m_operator.get(), &CounterpartWatch::changed, this, &Controller::statusChanged);
    followResources(m_resources.ids());
}

FeedStatus KmsController::status() const
{
    if (!m_operator || m_operator->isLoading() || (m_census && m_census->isLoading()))
        return {};
    // The others may be forbidden without spoiling the page, but not late or out of date.
    QList<FeedStatus> others{m_config.status()};
    for (const Store<Workload> &store : m_workloads)
        others.append(store.status());
    for (const FeedStatus &other : std::as_const(others)) {
        if (m_resources.status().isLive() && (other.isLoading() || other.state == FeedStatus::State::Stale))
            return other;
    }
    return m_resources.status();
}

Presence KmsController::counterpart() const
{
    if (!m_operator)
        return Presence::Unknown;
    const FeedStatus deployments = m_workloads.first().status();
    const QList<Presence> signs = m_operatorWorkloads.values() << m_operator->presence();
    if (signs.contains(Presence::Alive))
        return Presence::Alive;
    const bool seesAll = deployments.isLive() && deployments.sees(operatorNamespace);
    return seesAll && !signs.contains(Presence::Unknown) ? Presence::Absent : Presence::Unknown;
}

void KmsController::setSettings(const Settings &settings)
{
    m_settings = settings;
    startAfresh();
}

std::optional<QUrl> KmsController::hostOf(const ObjectId &id) const
{
    const auto resource = m_resources.find(id);
    const Result<QUrl> host = resource ? m_fetcher.hostOf(*resource, clusterHost()) : cancelled();
    return host ? std::optional(*host) : std::nullopt;
}

void KmsController::followResources(const QList<ObjectId> &ids)
{
    if (!m_census && !ids.isEmpty())
        startCensus();
    QList<ObjectId> respecified;
    for (const ObjectId &id : ids) {
        const auto resource = m_resources.find(id);
        const std::pair before = m_specs.take(id);
        if (resource)
            m_specs.insert(id, {resource->uid, resource->generation});
        if (!resource || m_specs.value(id) != before) {
            m_syncs.remove(id);
            m_fetcher.forget(id);
            respecified.append(id);
        }
    }
    emit changed(ids + m_claims.update(respecified));
}

void KmsController::startCensus()
{
    m_census = std::make_unique<Census>(m_cluster);
    connect(m_census.get(), &Census::changed, this,
            [this](const QList<ObjectId> &objects) { emit changed(m_claims.namersOf(objects)); });
    connect(m_census.get(), &Census::statusChanged, this, [this] {
        emit changed(m_resources.ids());
        emit statusChanged();
    });
    emit statusChanged();
}

void KmsController::followWorkloads(const QList<ObjectId> &ids)
{
    QList<WorkloadPtr> followers;
    const QHash<ObjectId, Presence> operatorsBefore = m_operatorWorkloads;
    for (const ObjectId &id : ids) {
        const WorkloadPtr workload = m_workloads.at(workloadKinds().indexOf(id.type)).find(id);
        if (workload && workload->hasOptedIn)
            followers.append(workload);
        if (workload && workload->asOperator != Presence::Absent)
            m_operatorWorkloads.insert(id, workload->asOperator);
        else
            m_operatorWorkloads.remove(id);
    }
    if (m_operatorWorkloads != operatorsBefore)
        emit statusChanged();
    QList<ObjectId> concerned = followers.isEmpty() ? QList<ObjectId>() : m_syncs.keys();
    concerned.removeIf([&](const ObjectId &id) {
        const auto resource = m_resources.find(id);
        return !resource || std::ranges::none_of(followers, [&](const WorkloadPtr &workload) {
            return feeds(*resource, *workload);
        });
    });
    emit changed(concerned);
}

void KmsController::startAfresh()
{
    m_syncs.clear();
    emit changed(m_resources.ids());
}

QString KmsController::clusterHost() const
{
    const auto config = m_config.all().value(0);
    return config ? config->host : QString();
}

bool KmsController::isFresh(const KmsSecret &resource) const
{
    const auto sync = m_syncs.constFind(resource.id);
    const Duration age = sync == m_syncs.cend() ? resource.interval : m_clock.now() - sync->fetchedAt;
    return age >= 0s && age < resource.interval;
}

std::optional<Decision> KmsController::observe(const ObjectId &id)
{
    const auto resource = m_resources.find(id);
    if (!resource || resource->deleting || isFresh(*resource))
        return std::nullopt;
    // Values that nobody is looking at are not kept.
    m_syncs.remove(id);
    return placeholder(id);
}

Decision KmsController::placeholder(const ObjectId &id) const
{
    const auto resource = m_resources.find(id);
    return resource ? describeUnchecked(*resource, sightingOf(*resource)) : Controller::placeholder(id);
}

Task<Secrecy> KmsController::secrecyOf(QJsonObject object, StopToken /*stop*/)
{
    const ObjectId id = Object(typeOf(object), object).id;
    const bool isTarget = existenceOf(object) == Existence::Versioned || m_claims.isTarget(id);
    co_return isTarget ? secrecyOfTarget() : Secrecy();
}

Task<Controller::PassResult> KmsController::pass(ObjectId id, StopToken stop)
{
    // Gathering takes time. If the spec has changed meanwhile, what was gathered is for another.
    while (const auto resource = m_resources.find(id)) {
        if (resource->deleting)
            co_return decideDeletion(*resource);
        Result<Gathered> gathered = co_await gather(*resource, stop);
        if (!gathered)
            co_return failure(gathered.error());
        const auto latest = m_resources.find(id);
        if (!latest || latest->uid != resource->uid || latest->generation != resource->generation) {
            m_syncs.remove(id);
            continue;
        }
        gathered->resource = *latest;
        const auto work = [gathered = *gathered] { return decide(gathered); };
        std::optional<Decision> decision = co_await onWorker(work, stop);
        if (!decision)
            co_return cancelled();
        decision->recheckAfter = std::max<Duration>(gathered->fetchedAt + latest->interval - m_clock.now(), 0s);
        co_return decision;
    }
    co_return std::nullopt;
}

Task<Result<Gathered>> KmsController::gather(KmsSecret resource, StopToken stop)
{
    if (resource.host.trimmed().isEmpty() && !m_config.status().isLive() && m_settings.fallbackHost.isEmpty())
        co_return failure(Error::Kind::Forbidden,
                          u"Its host is in the ConfigMap kms-config, which cannot be read. Name it with --kms-host."_s);
    Identity identity = co_await gatherIdentity(m_cluster, resource, m_settings, stop);
    if (stop.stop_requested())
        co_return cancelled();
    Sync sync = m_syncs.value(resource.id);
    if (!isFresh(resource)) {
        const Result<Fetch> fetch = co_await m_fetcher.fetch(resource, clusterHost(), stop);
        if (!fetch)
            co_return failure(fetch.error());
        sync = {*fetch, m_clock.now()};
        m_syncs.insert(resource.id, sync);
    }
    if (sync.refusedIdentity) {
        identity.step.reset();
        if (identity.nodeId.value_or(QString()).isEmpty())
            identity.nodeId = failure(*sync.refusedIdentity);
    }

    // Where no mnemonic can be made, none is shared.
    const bool hasMnemonic = !failedWith(identity.nodeId, Error::Kind::NotFound);
    const std::optional<Stop> sharing = hasMnemonic ? m_claims.clashOverMnemonic(resource) : std::nullopt;
    if (sharing)
        identity = {identity.secret, failure(Error::Kind::Conflict, sharing->error.message)};

    Gathered gathered{resource, m_settings, m_cluster.config().name, identity, sync.fetch, sync.fetchedAt};
    gathered.sighting = sightingOf(resource);
    gathered.clash = sharing ? sharing : m_claims.clashOverTargets(resource);
    if (gathered.clash)
        gathered.sighting.clash = gathered.clash->error.message;
    gathered.refusedWrite = sync.refusedWrite;
    co_return co_await withTargets(gathered, stop);
}

/// With its targets as they now are, and their consumers.
Task<Result<Gathered>> KmsController::withTargets(Gathered gathered, StopToken stop)
{
    const KmsSecret &resource = gathered.resource;
    const bool hasValues = !gathered.fetch.stop && !gathered.fetch.awaitsApproval;
    for (const Target &target : resource.targets) {
        const bool mayWrite = m_settings.allowsOtherNamespaces || target.id.namespaceName == resource.id.namespaceName;
        const bool isToBeWritten = hasValues && mayWrite;
        if (!isToBeWritten && gathered.sighting.objects.value(target.id) != Existence::Unknown)
            continue;
        const Result<QJsonObject> stored = co_await m_cluster.fetch(target.id, stop);
        const bool isKnown = stored || failedWith(stored, Error::Kind::NotFound);
        if (!isKnown && (isToBeWritten || stop.stop_requested()))
            co_return failure(stored.error());
        if (isKnown)
            gathered.sighting.objects.insert(target.id, existenceOf(stored.value_or(QJsonObject())));
        if (isToBeWritten)
            gathered.targets.insert(target.id, stored.value_or(QJsonObject()));
    }
    gathered.consumers = consumersOf(resource);
    co_return gathered;
}

Sighting KmsController::sightingOf(const KmsSecret &resource) const
{
    const auto look = [this](const ObjectId &id) {
        return m_census && !id.name.isEmpty() ? m_census->of(id) : Existence::Unknown;
    };
    Sighting sighting;
    for (const ObjectId &id : {resource.credentials, resource.authority})
        sighting.objects.insert(id, look(id));
    for (const Target &target : resource.targets)
        sighting.objects.insert(target.id, look(target.id));

    const Existence mnemonic = look(mnemonicOf(resource, m_settings).value_or(ObjectId()));
    const bool hasMnemonic = mnemonic != Existence::Unknown && mnemonic != Existence::Missing;
    const std::optional<Stop> sharing = hasMnemonic ? m_claims.clashOverMnemonic(resource) : std::nullopt;
    if (const std::optional<Stop> clash = sharing ? sharing : m_claims.clashOverTargets(resource))
        sighting.clash = clash->error.message;
    if (const std::optional<QUrl> host = hostOf(resource.id))
        sighting.refusal = refusalOf(*host, m_settings);
    return sighting;
}

Result<QList<WorkloadPtr>> KmsController::consumersOf(const KmsSecret &resource) const
{
    QList<WorkloadPtr> consumers;
    for (const Store<Workload> &store : m_workloads) {
        const FeedStatus status = store.status();
        const auto isUnseen = [&status](const Target &target) {
            return target.id.type == secretKind && !status.provesAbsenceIn(target.id.namespaceName);
        };
        // CronJobs are only named, never written.
        if (&store != &m_workloads.last() && std::ranges::any_of(resource.targets, isUnseen))
            return failure(Error::Kind::Forbidden, status.error.message);
        for (const WorkloadPtr &workload : store.all()) {
            if (feeds(resource, *workload))
                consumers.append(workload);
        }
    }
    std::ranges::sort(consumers, {}, &Workload::id);
    return consumers;
}

Conclusion KmsController::conclude(const Decision &decision, const RunReport &report)
{
    const auto sync = m_syncs.find(decision.id);
    const auto resource = m_resources.find(decision.id);
    Conclusion conclusion;
    for (const StepOutcome &outcome : report.outcomes) {
        if (outcome.reply)
            continue;
        const Error &error = outcome.reply.error();
        const ObjectId &id = outcome.step.target;
        // Only the server's verdict on a write stands until the next fetch. A conflict or an outage passes.
        const bool isVerdict = error.httpStatus / 100 == 4 && !QList{401, 408, 409, 429}.contains(error.httpStatus);
        if (!isVerdict || id == decision.id || !resource || sync == m_syncs.end())
            return {.retry = true};
        conclusion.needsAnotherPass = true;
        const QString lead = u"%1 %2 cannot be written. "_s.arg(id.type.kind, id.path());
        if (workloadKinds().contains(id.type))
            sync->refusedWrite = sync->refusedWrite.value_or(Stop::by(Stop::Step::Redeploy, error, lead));
        else if (std::ranges::contains(resource->targets, id, &Target::id))
            sync->refusedWrite = Stop::by(Stop::Step::Targets, error, lead);
        else
            sync->refusedIdentity = Error{error.kind, lead + error.message};
    }
    // A webhook that alters what we write would otherwise have us write it for ever.
    const auto isTargetWrite = [&resource](const StepOutcome &outcome) {
        return std::ranges::contains(resource->targets, outcome.step.target, &Target::id);
    };
    if (resource && sync != m_syncs.end() && std::ranges::any_of(report.outcomes, isTargetWrite)
        && ++sync->targetWrites >= maxTargetWrites)
        sync->refusedWrite = Stop::at(Stop::Step::Targets, u"Something else keeps changing its targets."_s);
    // A write that was refused changes no store, so nothing else would bring the row up to date.
    emit changed({decision.id});
    return conclusion;
}

} // namespace Pilothouse::Kms
