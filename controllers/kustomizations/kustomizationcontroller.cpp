#include "controllers/kustomizations/kustomizationcontroller.h"

#include "controllers/kustomizations/status/actions.h"
#include "controllers/kustomizations/status/assess.h"
#include "core/kube/watch/cluster.h"

#include "core/session/session.h"
#include <ranges>

namespace Pilothouse::Flux {

ControllerInfo KustomizationController::describe()
{
    return {
        .name = u"kustomizations"_s,
        .title = u"Flux"_s,
        .noun = kustomizationKind.kind,
        .columns = columns(),
        .counterpartName = u"Flux"_s,
        .reconcileAction = askAction,
        .groups = {{u"kustomizations"_s, u"Kustomizations"_s, kustomizationKind.kind, {kustomizationKind}},
                   {u"helmreleases"_s, u"HelmReleases"_s, helmReleaseKind.kind, {helmReleaseKind}},
                   {u"sources"_s, u"Sources"_s, u"source"_s, sourceKinds()},
                   {u"images"_s, u"Image automations"_s, u"image automation"_s, imageKinds()},
                   {u"resourcesets"_s, u"ResourceSets"_s, resourceSetKind.kind, {resourceSetKind, inputProviderKind}}},
        .batchActions = {{suspendAction, u"Suspend"_s}, {resumeAction, u"Resume"_s}},
        .quotingKinds = {kustomizationKind, helmReleaseKind}};
}

Reconciler &KustomizationController::addTo(Session &session)
{
    auto owned = std::make_unique<KustomizationController>(session.cluster());
    const auto findSuspects = std::bind_front(&KustomizationController::suspectsOf, owned.get());
    Reconciler &reconciler = session.add(std::move(owned));
    session.tracer().followDown(reconciler, findSuspects);
    return reconciler;
}

KustomizationController::KustomizationController(Cluster &cluster)
    : m_cluster(cluster)
    , m_variables(cluster)
    , m_secrets(cluster)
    , m_suspects(cluster)
{
    connect(&m_variables, &VariableWatch::changed, this, &KustomizationController::invalidate);
}

void KustomizationController::start()
{
    for (const GroupKind &type : fluxKinds()) {
        const Store<FluxObject> store = m_cluster.watch<FluxObject>({type});
        connect(store.notifier(), &UntypedStore::changed, this, &KustomizationController::invalidate);
        connect(store.notifier(), &UntypedStore::statusChanged, this, [this, type] {
            if (m_stores.value(type).status().isLive())
                lookForControllerOf(type);
            // After an outage the old rows stay in view. After anything else they say nothing of what is to come.
            if (const FeedStatus stores = statusOfStores();
                !stores.isLive() && stores.state != FeedStatus::State::Stale)
                m_hasCaughtUp = false;
            invalidate();
            emit statusChanged();
        });
        m_stores.insert(type, store);

        if (type == kustomizationKind || store.status().isLive())
            lookForControllerOf(type);
    }
    keepAnalysing(m_scope.token());
}

void KustomizationController::lookForControllerOf(const GroupKind &type)
{
    const QString name = controllerOf(type);
    const CounterpartWatch::Signs signs{name + u"-leader-election"_s, u"flux-system"_s, name};
    if (const auto [entry, isNew] = m_flux.try_emplace(name, m_cluster, signs); isNew)
        connect(&entry->second, &CounterpartWatch::changed, this, &Controller::statusChanged);
}

FeedStatus KustomizationController::status() const
{
    const FeedStatus stores = statusOfStores();
    const bool isLookingForFlux = std::ranges::any_of(m_flux | std::views::values, &CounterpartWatch::isLoading);
    return stores.isLive() && (!m_hasCaughtUp || isLookingForFlux) ? FeedStatus() : stores;
}

Presence KustomizationController::counterpart() const
{
    return m_flux.empty() ? Presence::Unknown : m_flux.at(controllerOf(kustomizationKind)).presence();
}

Presence KustomizationController::presenceFor(const GroupKind &type) const
{
    // A controller that leaves no trace may run under another name, as shards do. Then Flux as a whole decides.
    const auto own = m_flux.find(controllerOf(type));
    return own != m_flux.end() && own->second.hasTrace() ? own->second.presence() : counterpart();
}

Task<Controller::PassResult> KustomizationController::pass(ObjectId id, StopToken /*stop*/)
{
    const auto decision = m_decisions.constFind(id);
    co_return decision == m_decisions.cend() ? std::nullopt : std::optional(*decision);
}

QList<Action> KustomizationController::actions(const ObjectId &id) const
{
    const LiveView view{
        .find = [this](const ObjectId &wanted) { return m_stores.value(wanted.type).find(wanted); },
        .explain = [this](const ObjectId &wanted) { return m_decisions.value(wanted).message; },
        .explainVersion =
            [this](const FluxObject &object) {
                return m_analysed.value(object.id).get() == &object ? m_decisions.value(object.id).message : QString();
            },
        .flux = [this](const GroupKind &type) { return presenceFor(type); },
    };
    const auto object = view.find(id);
    return object ? actionsFor(*object, view) : QList<Action>();
}

QList<Moment> KustomizationController::moments() const
{
    QList<Moment> all;
    for (const auto &object : m_analysed)
        all += object->moments;
    return all;
}

Task<QList<Suspect>> KustomizationController::suspectsOf(ObjectId id, const Incidents::Watched *watched, StopToken stop)
{
    co_return co_await m_suspects.of(m_analysed.value(id), watched, stop);
}

Task<Secrecy> KustomizationController::secrecyOf(QJsonObject object, StopToken stop)
{
    co_return co_await m_secrets.secrecyOf(object, m_analysed, stop);
}

void KustomizationController::invalidate()
{
    if (!std::exchange(m_isOutdated, true))
        emit invalidated();
}

Task<> KustomizationController::keepAnalysing(StopToken stop)
{
    // Changes that arrive during one analysis are all covered by the next.
    while (co_await until(this, &KustomizationController::invalidated, [this] { return m_isOutdated; }, stop)) {
        m_isOutdated = false;
        if (statusOfStores().isLoading())
            continue;
        const bool wasLive = statusOfStores().isLive();
        Snapshot snapshot = takeSnapshot();
        if (!m_hasCaughtUp && m_variables.isLoading())
            continue;
        snapshot.secrets = co_await m_secrets.quotedBy(snapshot.objects, stop);
        const auto work = [snapshot] { return analyse(snapshot); };
        std::optional<Decisions> decisions = co_await onWorker(work, stop);
        if (!decisions)
            co_return;
        m_hasCaughtUp = m_hasCaughtUp || (wasLive && statusOfStores().isLive());
        publish(snapshot, std::move(*decisions));
    }
}

void KustomizationController::publish(const Snapshot &snapshot, Decisions decisions)
{
    QList<ObjectId> different;
    for (const Decision &decision : std::as_const(decisions)) {
        const Node before = m_decisions.take(decision.id);
        if (before != static_cast<const Node &>(decision)
            || m_analysed.value(decision.id) != snapshot.objects.value(decision.id))
            different.append(decision.id);
    }
    different += m_decisions.keys(); // Those that are left have gone.
    m_decisions = std::move(decisions);
    m_analysed = snapshot.objects;
    emit changed(different);
    emit statusChanged();
}

FeedStatus KustomizationController::statusOfStores() const
{
    // The other kinds may be absent or forbidden without spoiling the page, but not late or out of date.
    FeedStatus own = m_stores.value(kustomizationKind).status();
    if (!own.isLive())
        return own;
    for (const GroupKind &type : fluxKinds()) {
        FeedStatus other = m_stores.value(type).status();
        if (other.isLoading() || other.state == FeedStatus::State::Stale)
            return other;
        if (!other.isLive() && other.state != FeedStatus::State::NotInstalled)
            own.unreadKinds.append(type.kind);
    }
    return own;
}

Snapshot KustomizationController::takeSnapshot()
{
    Snapshot snapshot;
    for (const auto &[type, store] : m_stores.asKeyValueRange()) {
        snapshot.feeds.insert(type, store.status());
        for (const auto &object : store.all())
            snapshot.objects.insert(object->id, object);
    }
    m_variables.follow(snapshot.objects);
    snapshot.variables = m_variables.existence();
    return snapshot;
}

} // namespace Pilothouse::Flux
