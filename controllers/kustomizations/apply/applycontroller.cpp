#include "controllers/kustomizations/apply/applycontroller.h"

#include "controllers/kustomizations/apply/changes/losses.h"
#include "controllers/kustomizations/apply/events.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

constexpr Duration dependencyInterval = 30s;
constexpr double intervalJitter = 0.05;

std::pair<QString, QString> triggersOf(const FluxObject &object)
{
    const QStringList own{object.uid, QString::number(object.generation), object.requestedAt,
                          QString::number(object.deleting)};
    return {own.join(u' '), object.isSource() || object.isReadyNow() ? object.revision : QString()};
}

/// Whether the plan recreates something, or deletes what takes other objects along.
bool needsAPerson(const Preview &preview)
{
    return std::ranges::any_of(preview.plan.deletions(), [&preview](const ObjectId &id) {
        return cascadesOnDeletion(id.type) || preview.written.contains(id);
    });
}

/// Without \a mayRecord, a failure is only shown.
Decision decide(const Preview &preview, bool mayRecord)
{
    Decision decision{preview.verdict()};
    decision.recheckAfter = withJitter(preview.spec.interval, intervalJitter);
    if (preview.whyNotFromCheckout) {
        decision.state = State::Blocked;
        decision.message += u" Automatic mode applies only the commit that it was given."_s;
        return decision;
    }
    if (!preview.error) {
        decision.plan = preview.plan;
        decision.isManualOnly = needsAPerson(preview);
        if (decision.isManualOnly) {
            decision.state = State::Blocked;
            decision.message += u" Automatic mode leaves that deletion to a person."_s;
        }
        return decision;
    }

    const QString &reason = preview.error->conditionReason;
    decision.recheckAfter = preview.spec.retryInterval;
    if (reason == Reason::dependencyNotReady || reason == Reason::artifactFailed)
        decision.recheckAfter = dependencyInterval;
    else if (reason == Reason::invalidExpression || reason == Reason::accessDenied)
        decision.recheckAfter.reset();
    const QList<Step> record = preview.status.finalizer() + preview.status.failed(reason, decision.message);
    if (mayRecord && !reason.isEmpty() && !record.isEmpty())
        decision.plan.stages.append({record});
    return decision;
}

} // namespace

ControllerInfo ApplyController::describe()
{
    return {.name = u"kustomizations-local"_s,
            .title = u"Kustomizations"_s,
            .noun = kustomizationKind.kind,
            .columns = {},
            .counterpartName = u"Flux"_s,
            .checksOnRequest = true};
}

ApplyController::ApplyController(Cluster &cluster, WriteGate &gate, const Planner::Options &options)
    : m_cluster(cluster)
    , m_planner(cluster, gate, options)
{
}

void ApplyController::start()
{
    for (const GroupKind &type : fluxKinds()) {
        if (type.kind.startsWith(u"Helm"))
            continue;
        const Store<FluxObject> store = *m_stores.insert(type, m_cluster.watch<FluxObject>({type}));
        connect(store.notifier(), &UntypedStore::changed, this, &ApplyController::follow);
        connect(store.notifier(), &UntypedStore::statusChanged, this, &Controller::statusChanged);
        follow(store.ids());
    }
    m_flux = std::make_unique<CounterpartWatch>(
        m_cluster, CounterpartWatch::Signs{fluxManager + u"-leader-election"_s, fluxNamespace, fluxManager});
    connect(m_flux.get(), &CounterpartWatch::changed, this, &Controller::statusChanged);
}

FeedStatus ApplyController::status() const
{
    const FeedStatus status = m_stores.value(kustomizationKind).status();
    return status.isLive() && (!m_flux || m_flux->isLoading()) ? FeedStatus() : status;
}

Presence ApplyController::counterpart() const
{
    return m_flux ? m_flux->presence() : Presence::Unknown;
}

std::shared_ptr<const FluxObject> ApplyController::find(const ObjectId &id) const
{
    return m_stores.value(id.type).find(id);
}

void ApplyController::follow(const QList<ObjectId> &ids)
{
    QList<ObjectId> due;
    for (const ObjectId &id : ids) {
        const auto object = find(id);
        const auto before = m_triggers.take(id);
        const auto now = object ? triggersOf(*object) : std::pair<QString, QString>();
        QList<ObjectId> needs;
        if (object) {
            m_triggers.insert(id, now);
            needs.append(object->source.value_or(id));
            for (const Dependency &dependency : object->dependsOn)
                needs.append(dependency.id);
            for (const VariableSource &variables : object->substituteFrom)
                needs.append(variables.id);
        }
        if (id.type == kustomizationKind) {
            m_needs.set(id, needs);
            if (now.first != before.first)
                due.append(id);
        }
        if (now.second != before.second && !now.second.isEmpty())
            due += m_needs.sourcesOf(id);
    }
    emit changed(due);
}

void ApplyController::watchVariables()
{
    for (const GroupKind &type : {configMapKind, secretKind}) {
        const Query query{.type = type, .labelSelector = u"reconcile.fluxcd.io/watch=Enabled"_s, .metadataOnly = true};
        const UntypedStore *store = m_variables.emplaceBack(m_cluster.watch<Object>(query)).notifier();
        connect(store, &UntypedStore::changed, this, [this](const QList<ObjectId> &ids) {
            for (const ObjectId &id : ids)
                emit changed(m_needs.sourcesOf(id));
        });
    }
}

std::optional<Decision> ApplyController::observe(const ObjectId &id)
{
    return find(id) ? std::optional(Decision{{id, State::Skipped, u"Automatic mode is not applying it."_s}})
                    : std::nullopt;
}

Task<Controller::PassResult> ApplyController::pass(ObjectId id, StopToken stop)
{
    const auto object = find(id);
    if (!object) {
        m_latest.remove(id);
        co_return std::nullopt;
    }
    if (object->suspended && !object->deleting)
        co_return Decision{{id, State::Suspended, u"Suspended."_s}};
    if (m_variables.isEmpty())
        watchVariables();
    Result<Round> round = co_await m_planner.beginRound(m_choices, stop);
    if (!round)
        co_return failure(round.error());
    const Preview preview = co_await m_planner.preview(id, &*round, stop);
    if (preview.error && preview.status.live.isEmpty())
        co_return failure(*preview.error);
    m_latest.insert(id, {preview.status, preview.spec});
    // A dependency that is merely behind may be one that we ourselves cannot apply.
    const auto isStuck = [this](const Dependency &dependency) { return isStuckInCluster(dependency.id); };
    const bool isWaiting = preview.error && preview.error->conditionReason == Reason::dependencyNotReady;
    co_return decide(preview, !isWaiting || std::ranges::any_of(object->dependsOn, isStuck));
}

bool ApplyController::isStuckInCluster(const ObjectId &dependency) const
{
    const auto object = find(dependency);
    return !object || object->suspended || object->ready().status == Condition::Status::False;
}

Conclusion ApplyController::conclude(const Decision &decision, const RunReport &report)
{
    const Latest latest = m_latest.value(decision.id);
    const QList<EventNote> events =
        eventsFor(latest.status, report, m_cluster.client().clock().now(), latest.spec.interval);
    if (report.result)
        return {.events = events};
    const Error::Kind kind = report.result.error().kind;
    const bool mayPassAtOnce =
        kind == Error::Kind::Conflict || kind == Error::Kind::UnknownOutcome || kind == Error::Kind::Unreachable;
    return {
        .retry = mayPassAtOnce, .events = events, .showsAs = State::Failed, .recheckAfter = latest.spec.retryInterval};
}

} // namespace Pilothouse::Flux
