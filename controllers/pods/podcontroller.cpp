#include "controllers/pods/podcontroller.h"

#include "controllers/pods/consuldestination.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Consul {
namespace {

/// No Kubernetes name has one.
constexpr QChar nodeMark = u'@';

ObjectId podOf(const ObjectId &row)
{
    return {podKind, row.namespaceName, row.name.section(nodeMark, 0, 0)};
}

/// Two clusters may share an auth method and a pod's name. A token is ours if a pod or an instance of ours has its UID.
void dropStrangersTokens(Gathered &gathered, const QString &departedUid)
{
    QSet<QString> ours{QString(), departedUid, gathered.pod ? gathered.pod->uid : QString()};
    for (const auto &[id, held] : gathered.held.asKeyValueRange()) {
        if (id.type == instanceKind)
            ours.insert(held.podUid);
    }
    gathered.held.removeIf(
        [&ours](auto entry) { return entry.key().type == tokenKind && !ours.contains(entry->podUid); });
}

/// What the token must be able to read before the row's V1 instances can be called missing.
QStringList rightsToSeeWhatIsLacking(const Gathered &gathered)
{
    QStringList resources;
    for (const Entry &entry : gathered.mapping.entries) {
        if (entry.id.type == instanceKind && !entry.body.isEmpty() && !gathered.held.contains(entry.id))
            resources +=
                {u"service/"_s + entry.body[u"Service"][u"Service"].toString(), u"node/"_s + entry.id.namespaceName};
    }
    return resources;
}

} // namespace

ControllerInfo PodController::describe()
{
    return {.name = u"pods"_s,
            .title = u"Pod workloads"_s,
            .noun = podKind.kind,
            .columns = columns(),
            .counterpartName = u"consul-k8s"_s,
            .concurrentPasses = 8};
}

PodController::PodController(Cluster &cluster, Clock &clock, Connection connection, Settings settings)
    : m_cluster(cluster)
    , m_clock(clock)
    , m_connection(std::move(connection))
    , m_given(std::move(settings))
    , m_settings(m_given)
{
}

std::unique_ptr<Pilothouse::Destination> PodController::makeDestination()
{
    return std::make_unique<ConsulDestination>(*this, m_cluster);
}

void PodController::start()
{
    m_pods = std::make_unique<PodWatch>(m_cluster);
    m_provenance = std::make_unique<Provenance>(*m_pods, m_clock);
    m_counterpart = std::make_unique<InjectorWatch>(m_cluster);
    connect(m_pods.get(), &PodWatch::changed, this, &Controller::changed);
    connect(m_pods.get(), &PodWatch::statusChanged, this, &Controller::statusChanged);
    connect(m_pods.get(), &PodWatch::nodesChanged, this, [this] { followCatalog(m_orphans.targets()); });
    connect(m_pods.get(), &PodWatch::departed, this, [this](const PodPtr &pod) {
        m_provenance->noteDeparture(*pod);
        emit changed(m_pods->namesakesOf(pod->id.name));
    });
    connect(m_counterpart.get(), &InjectorWatch::changed, this, &PodController::followInjector);
    openCatalog();
    followInjector();
    m_pods->catchUp();
}

FeedStatus PodController::status() const
{
    if (!m_pods)
        return {};
    FeedStatus status = m_pods->status();
    if (m_catalog && !m_catalog->tokenOutcome())
        status.unreadKinds.append(tokenKind.kind);
    const bool isWaiting = m_counterpart->isLoading() || (m_catalog && m_catalog->isLoading());
    return status.isLive() && isWaiting ? FeedStatus() : status;
}

Presence PodController::counterpart() const
{
    return m_counterpart ? m_counterpart->presence() : Presence::Unknown;
}

Result<> PodController::mayReconcile() const
{
    if (!m_catalog) {
        return failure(Error::Kind::Refused, u"No Consul is configured, so there is nothing to compare with."_s,
                       u"Name one in the page's settings, with --consul-addr, or in CONSUL_HTTP_ADDR."_s);
    }
    if (m_connection.refusal)
        return failure(*m_connection.refusal);
    if (const Result<> &outcome = m_catalog->outcome(); !outcome) {
        return failure(Error::Kind::Unreachable,
                       u"Consul at %1 cannot be read. %2"_s.arg(m_connection.url(), outcome.error().message),
                       u"%1 %2"_s.arg(outcome.error().advice, m_connection.withheld).trimmed());
    }
    return {};
}

void PodController::reconfigure(const Connection &connection, const Settings &settings)
{
    m_connection = connection;
    m_settings = m_given = settings;
    if (m_pods) {
        openCatalog();
        followInjector();
        reconsiderAll();
    }
}

void PodController::followInjector()
{
    if (m_counterpart->isLoading())
        return;
    Settings settings = m_given;
    Guesswork guesswork;
    m_injector = {};
    if (const auto injector = m_counterpart->find(); !injector) {
        guesswork = {m_given.defaulted(), injector.error().message};
    } else if (*injector) {
        settings = m_given.completedBy((*injector)->settings.value_or(m_given));
        m_injector = (*injector)->id;
    }
    const bool hasNewSettings = std::exchange(m_settings, settings) != settings;
    if (hasNewSettings)
        openCatalog();
    if (std::exchange(m_guesswork, guesswork) != guesswork || hasNewSettings)
        reconsiderAll();
    else
        emit statusChanged();
}

void PodController::openCatalog()
{
    if (m_catalog)
        m_catalog->disconnect(this);
    m_catalog = m_connection.url().isEmpty() ? nullptr : std::make_shared<Catalog>(m_connection, m_settings, m_clock);
    if (!m_catalog)
        return;
    connect(m_catalog.get(), &Catalog::changed, this, &PodController::followCatalog);
    connect(m_catalog.get(), &Catalog::statusChanged, this, &PodController::reconsiderAll);
    // An address that is none fails before anything is awaited.
    if (!m_catalog->isLoading())
        reconsiderAll();
}

void PodController::followCatalog(const QList<ObjectId> &owners)
{
    QSet<ObjectId> rows;
    for (const ObjectId &owner : QSet(owners.cbegin(), owners.cend())) {
        for (const ObjectId &row : m_wanted.sourcesOf(owner) + m_orphans.sourcesOf(owner))
            rows.insert(row);
        if (owner.type == podKind)
            rows.insert(owner);
        if (!m_catalog || owner.type != podKind)
            continue;
        for (const ObjectId &entry : m_catalog->entriesOf(owner))
            rows.insert(rowOf(entry, m_catalog->all().value(entry)));
    }
    emit changed(rows.values());
}

void PodController::reconsiderAll()
{
    QList<ObjectId> owners = m_orphans.targets();
    if (m_catalog) {
        for (const Held &held : m_catalog->all())
            owners.append(held.pod);
    }
    followCatalog(owners);
    emit changed(m_pods->ids() << consulRow);
    emit statusChanged();
}

Decision PodController::placeholder(const ObjectId &id) const
{
    Decision row = Controller::placeholder(id);
    row.listed = id != consulRow;
    return row;
}

Task<Controller::PassResult> PodController::pass(ObjectId id, StopToken stop)
{
    if (const std::shared_ptr<Catalog> catalog = m_catalog; catalog && m_invalidated.remove(id))
        co_await catalog->freshen(stop);
    if (id == consulRow)
        co_return decideOnConsul();
    if (const PodPtr pod = m_pods->find(id); pod && injectedFor(*pod))
        co_await m_pods->prepare(pod, stop);
    const PassResult result = co_await decideWithRights(id, stop);
    const std::optional<Decision> decision = result.value_or(std::nullopt);
    if (!decision || decision->plan.deletions().isEmpty() || id != podOf(id))
        co_return result;

    // Consul may know of a replacement pod sooner than our watch does, and that must keep its token.
    const Result<QJsonObject> stored = co_await m_cluster.fetch(id, stop);
    if (!stored && stored.error().kind != Error::Kind::NotFound)
        co_return failure(stored.error());
    const PodPtr watched = m_pods->find(id);
    if ((stored ? Object(podKind, *stored).uid : QString()) != (watched ? watched->uid : QString()))
        co_return Decision{{id, State::Pending, u"It has just been made or deleted."_s}};
    co_return decideOn(id, watched);
}

Task<Controller::PassResult> PodController::decideWithRights(ObjectId id, StopToken stop)
{
    const std::optional<Decision> decision = decideOn(id, m_pods->find(id));
    const std::shared_ptr<Catalog> catalog = m_catalog;
    const auto lacksAnything = [](const Decision &row) {
        return row.refusal || std::ranges::contains(row.plan.steps(), Verb::Create, &Step::verb);
    };
    if (!catalog || !decision || !lacksAnything(*decision))
        co_return decision;
    const Result<> asked = co_await catalog->askAbout(rightsToSeeWhatIsLacking(explain(id)), stop);
    co_return asked.transform([&] { return decideOn(id, m_pods->find(id)); });
}

std::optional<Decision> PodController::decideOn(const ObjectId &id, const PodPtr &pod)
{
    const Gathered gathered = gather(id, pod, hasReadConsul());
    QList<ObjectId> contested;
    for (const auto &[entry, held] : gathered.held.asKeyValueRange()) {
        if (held.pod != gathered.heldFor)
            contested.append(entry);
    }
    m_wanted.set(id, contested);
    const bool isOrphan = !pod && !gathered.held.isEmpty();
    m_orphans.set(id, isOrphan ? QList{podOf(id)} : QList<ObjectId>());
    return pod || isOrphan ? std::optional(decide(gathered)) : std::nullopt;
}

Gathered PodController::explain(const ObjectId &id) const
{
    // A row may be shown before its pod is in the store, and is no orphan for that.
    return m_pods && id.type == podKind && !m_pods->status().isLoading() ? gather(id, m_pods->find(id), true)
                                                                         : Gathered{id};
}

Gathered PodController::gather(const ObjectId &id, const PodPtr &pod, bool wantsEntries) const
{
    Gathered gathered{.id = id, .pod = pod, .heldFor = podOf(id)};
    if (m_catalog)
        gathered.reach = hasReadConsul() ? Gathered::Reach::Read : Gathered::Reach::Failed;
    if (pod) {
        // With no server to ask, a pod is shown as the Consul that it was injected for would have it.
        const Server assumed{m_connection.api.value_or(injectedFor(*pod).value_or(Api::V1))};
        Inputs inputs = m_pods->inputsFor(pod, m_settings, m_catalog ? m_catalog->server().value_or(assumed) : assumed);
        inputs.wantsEntries = wantsEntries;
        gathered.mapping = mapPod(inputs);
    }
    const bool isHandled =
        m_settings.objectionTo(id.namespaceName).isEmpty() && m_pods->status().sees(id.namespaceName);
    gathered.guesswork = m_guesswork;
    if (!hasReadConsul() || !isHandled)
        return gathered;

    gatherHeld(gathered);
    gathered.seesTokens = m_catalog->tokenOutcome().has_value();
    for (const QString &resource : rightsToSeeWhatIsLacking(gathered)) {
        if (gathered.hidden.isEmpty() && m_catalog->hides(resource)) {
            gathered.reach = Gathered::Reach::Hidden;
            gathered.hidden = resource;
        }
    }
    return gathered;
}

void PodController::gatherHeld(Gathered &gathered) const
{
    const Registrations &all = m_catalog->all();
    bool hasInstance = false;
    for (const ObjectId &entry : m_catalog->entriesOf(gathered.heldFor)) {
        if (rowOf(entry, all.value(entry)) == gathered.id) {
            gathered.held.insert(entry, all.value(entry));
            hasInstance = hasInstance || entry.type == instanceKind;
        }
    }
    if (const QString departed = m_provenance->lastUidOf(gathered.id);
        gathered.pod || hasInstance || !departed.isEmpty())
        dropStrangersTokens(gathered, departed);
    gathered.isFromThisCluster =
        gathered.id == gathered.heldFor && (hasInstance || m_provenance->sawLeave(gathered.id, gathered.held));
    for (const Entry &entry : std::as_const(gathered.mapping.entries)) {
        if (const auto held = all.constFind(entry.id); held != all.cend()) {
            const ObjectId owner = held->pod.name.isEmpty() ? held->pod : rowOf(entry.id, *held);
            gathered.held.insert(entry.id, {held->body, owner, held->podUid});
        }
    }

    if (!std::ranges::contains(gathered.mapping.entries, workloadKind,
                               [](const Entry &entry) { return entry.id.type; }))
        return;
    const QString home = m_settings.consulNamespaceFor(gathered.id.namespaceName);
    for (const ObjectId &id : m_pods->namesakesOf(gathered.id.name)) {
        const PodPtr other = m_pods->find(id);
        const bool competes = injectedFor(*other) == Api::V2 && m_settings.consulNamespaceFor(id.namespaceName) == home
                              && m_settings.objectionTo(id.namespaceName).isEmpty();
        if (competes && std::tie(other->created, id) < std::tie(gathered.pod->created, gathered.id))
            gathered.elder = id;
    }
}

ObjectId PodController::rowOf(const ObjectId &entry, const Held &held) const
{
    // A token goes with the instances of the pod that logged in with it.
    if (entry.type == tokenKind && !held.podUid.isEmpty()) {
        for (const ObjectId &other : m_catalog->entriesOf(held.pod)) {
            if (const Held sibling = m_catalog->all().value(other);
                other.type == instanceKind && sibling.podUid == held.podUid)
                return rowOf(other, sibling);
        }
    }
    if (entry.type != instanceKind || m_provenance->isOurInstance(entry, held))
        return held.pod;
    return {podKind, held.pod.namespaceName, held.pod.name + nodeMark + entry.namespaceName};
}

std::optional<Decision> PodController::decideOnConsul() const
{
    const Result<> reachable = mayReconcile();
    if (!m_catalog || reachable)
        return std::nullopt;
    Decision row{{consulRow, State::Failed, reachable.error().text()}};
    row.listed = false;
    return row;
}

Conclusion PodController::conclude(const Decision & /*decision*/, const RunReport &report)
{
    if (report.result)
        return {};
    // Consul answers 500 to content that it will never take, so an answer is not asked for again at once.
    const Error::Kind kind = report.result.error().kind;
    const bool isVerdict = kind == Error::Kind::Failed || kind == Error::Kind::Forbidden;
    return {.retry = !isVerdict, .showsAs = isVerdict ? State::Failed : State::Pending};
}

} // namespace Pilothouse::Consul
