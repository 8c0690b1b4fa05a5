#include "controllers/kustomizations/apply/chain.h"

#include "controllers/kustomizations/apply/events.h"

namespace Pilothouse::Flux {
namespace {

using Phase = Chain::Member::Phase;

/// A checkout's files are fixed, but a newer artifact may have come.
bool hasSameSource(const Preview &fresh, const Preview &approved)
{
    return fresh.isFromCheckout == approved.isFromCheckout
           && (fresh.isFromCheckout || fresh.status.revision == approved.status.revision);
}

/// What one member would prune, and a later one wants.
QSet<ObjectId> movedIn(const QList<Chain::Member> &members)
{
    QSet<std::pair<QString, ObjectId>> pruned;
    QSet<ObjectId> moved;
    for (const Chain::Member &member : members) {
        const Preview &preview = member.preview;
        for (const ObjectId &id : preview.written.keys()) {
            if (pruned.contains({preview.destination, id}))
                moved.insert(id);
        }
        for (const ObjectId &id : preview.plan.deletions())
            pruned.insert({preview.destination, id});
    }
    return moved;
}

/// The server advises against the name of Flux's finalizer, about which the user can do nothing.
QList<StepOutcome> withoutFinalizerAdvice(QList<StepOutcome> outcomes)
{
    const auto isAdvice = [](const QString &warning) { return warning.contains(u'"' + fluxFinalizer + u'"'); };
    for (StepOutcome &outcome : outcomes) {
        if (outcome.reply)
            outcome.reply->warnings.removeIf(isAdvice);
    }
    return outcomes;
}

} // namespace

LocalApplier LocalApplier::addTo(Session &session, const Planner::Options &options)
{
    auto owned = std::make_unique<ApplyController>(session.cluster(), session.gate(), options);
    ApplyController &controller = *owned;
    return {session, controller, session.addAlternative(std::move(owned))};
}

Task<> LocalApplier::load(StopToken stop) const
{
    reconciler.start();
    co_await until(&reconciler, &Reconciler::statusChanged, [this] { return !controller.status().isLoading(); }, stop);
}

Chain::Chain(const LocalApplier &applier, Choices choices)
    : m_session(applier.session)
    , m_controller(applier.controller)
    , m_reconciler(applier.reconciler)
    , m_choices(std::move(choices))
{
}

Plan Chain::plan() const
{
    Plan whole;
    for (const Member &member : m_members) {
        if (!member.preview.error && member.phase != Phase::Done) {
            whole.stages += member.preview.plan.stages;
            whole.remarks += member.preview.plan.remarks;
        }
    }
    whole.remarks.removeDuplicates();
    return whole;
}

Result<> Chain::permission() const
{
    for (const Member &member : m_members) {
        if (const Preview &preview = member.preview; preview.error && !preview.namesToOverride.isEmpty())
            return failure(*preview.error);
    }
    return {};
}

const Chain::Member *Chain::paused() const
{
    const auto found = std::ranges::find(m_members, Phase::Paused, &Member::phase);
    return found == m_members.end() ? nullptr : &*found;
}

void Chain::waive()
{
    if (const Member *member = paused())
        m_choices.waived.insert(member->preview.id);
}

Task<Result<QList<ObjectId>>> Chain::known(QString namespaceName, StopToken stop)
{
    if (!m_choices.copy) {
        const Access home{&m_session.cluster()};
        const Query query{kustomizationKind, namespaceName};
        co_return co_await listIds(home, query, stop);
    }
    QList<ObjectId> ids;
    for (const Prediction &prediction : m_choices.copy->catalog.kustomizations) {
        if (!prediction.kustomization->isImplied)
            ids.append(prediction.kustomization->id);
    }
    ids.removeIf([&](const ObjectId &id) { return !namespaceName.isEmpty() && id.namespaceName != namespaceName; });
    co_return ids;
}

Task<Result<QList<ObjectId>>> Chain::activeAmong(QList<ObjectId> ids, StopToken stop)
{
    Result<Round> round = co_await m_controller.planner().beginRound(m_choices, stop);
    if (!round)
        co_return failure(round.error());
    QList<ObjectId> wanted;
    for (const ObjectId &id : std::as_const(ids)) {
        const Result<ResolvedKustomization> resolved = co_await m_controller.planner().resolve(id, &*round, stop);
        const bool isOrphan =
            resolved ? m_choices.copy && !resolved->local : resolved.error().kind == Error::Kind::NotFound;
        if (!isOrphan && !(resolved && resolved->isSuspended()))
            wanted.append(id);
        if (const std::optional<Error> why = resolved.value_or(ResolvedKustomization()).whyNotLocal)
            emit passedOver(id, why->message);
    }
    co_return wanted;
}

Task<std::optional<ObjectId>> Chain::makerOfAbsent(ObjectId variables, StopToken stop)
{
    if (!m_choices.withDependencies || !m_choices.copy)
        co_return std::nullopt;
    const Catalog &catalog = m_choices.copy->catalog;
    const std::optional<ObjectId> maker = catalog.index.value(variables).owner;
    if (!maker || catalog.kustomizations.value(*maker).kustomization->isImplied)
        co_return std::nullopt;
    const Access home{&m_session.cluster()};
    const Result<QJsonObject> live = co_await lookUp(home, variables, {}, stop);
    co_return live && live->isEmpty() ? maker : std::nullopt;
}

/// Depth first. A cycle is merely broken, since its members then hold each other back.
Task<> Chain::visit(ObjectId id, Ordering *ordering, Round *round, StopToken stop)
{
    if (ordering->seen.contains(id) || stop.stop_requested())
        co_return;
    ordering->seen.insert(id);
    const Result<ResolvedKustomization> resolved = co_await m_controller.planner().resolve(id, round, stop);
    const bool isPassedOver = resolved ? resolved->isSuspended() : resolved.error().kind == Error::Kind::NotFound;
    if (isPassedOver && !ordering->targets.contains(id))
        co_return;
    if (resolved) {
        const ObjectId parent = resolved->parent.value_or(id);
        if (ordering->targets.contains(parent) || (m_choices.withDependencies && resolved->live.isEmpty()))
            co_await visit(parent, ordering, round, stop);
        for (const VariableSource &reference : resolved->kustomization->substituteFrom) {
            if (const std::optional<ObjectId> maker = co_await makerOfAbsent(reference.id, stop))
                co_await visit(*maker, ordering, round, stop);
        }
        for (const Dependency &dependency : resolved->kustomization->dependsOn) {
            if (m_choices.withDependencies || ordering->targets.contains(dependency.id))
                co_await visit(dependency.id, ordering, round, stop);
        }
    }
    ordering->order.append(id);
}

Task<Result<>> Chain::preview(QList<ObjectId> targets, StopToken stop)
{
    Result<Round> round = co_await m_controller.planner().beginRound(m_choices, stop);
    if (!round)
        co_return failure(round.error());
    Ordering ordering{{targets.cbegin(), targets.cend()}};
    for (const ObjectId &id : std::as_const(targets))
        co_await visit(id, &ordering, &*round, stop);
    m_dependencies = ordering.seen - ordering.targets;
    round->mayUseArtifact = m_dependencies;

    Result<> previewed = co_await previewInOrder(ordering, *round, stop);
    // Flux would delete an object that moves to a later member, and then make it again, without its data.
    m_choices.handedOver = movedIn(m_members);
    if (previewed && !m_choices.handedOver.isEmpty()) {
        round->choices = m_choices;
        previewed = co_await previewInOrder(ordering, *round, stop);
    }
    co_return previewed;
}

Task<Result<>> Chain::previewInOrder(Ordering ordering, Round round, StopToken stop)
{
    m_members.clear();
    round.later = {ordering.order.cbegin(), ordering.order.cend()};
    for (const ObjectId &id : std::as_const(ordering.order)) {
        round.later.remove(id);
        Preview preview = co_await m_controller.planner().preview(id, &round, stop);
        if (stop.stop_requested())
            break;
        if (preview.error && preview.error->conditionReason.isEmpty() && preview.error->kind == Error::Kind::NotFound)
            co_return failure(*preview.error);
        if (const std::optional<Error> &why = preview.whyNotFromCheckout; why && m_dependencies.contains(id))
            preview.plan.remarks.prepend(u"%1 comes from the cluster's artifact. %2"_s.arg(id.name, why->message));
        if (!preview.isFluxsOwn && !preview.changes().isEmpty() && m_controller.counterpart() != Presence::Absent) {
            const QString who =
                m_controller.counterpart() == Presence::Alive ? u"Flux is running, and"_s : u"If Flux is running, it"_s;
            preview.plan.remarks.prepend(
                u"%1 will undo this at its next pass, unless %2 is suspended or its source gets these files."_s.arg(
                    who, id.name));
        }
        (preview.error ? round.heldBack : round.takenAsReady).insert(id);
        round.foreseen[preview.destination].insert(preview.written);
        m_members.append({preview});
        emit changed();
    }
    co_return stop.stop_requested() ? cancelled() : Result<>();
}

Task<> Chain::run(WriteOrigin::Trigger trigger, StopToken stop)
{
    Result<Round> round = co_await m_controller.planner().beginRound(m_choices, stop);
    if (const Result<> permitted = permission(); !permitted)
        round = failure(permitted.error());
    if (round)
        round->mayUseArtifact = m_dependencies;
    const WriteOrigin origin{m_controller.info().name, trigger};
    QList<Run> runs;
    for (Member &member : m_members) {
        if (member.phase == Phase::Done)
            continue;
        const ObjectId id = member.preview.id;
        if (round)
            round->later.insert(id);
        const auto nextPass = [&](const StopToken &token) { return nextPassOf(&member, &round, token); };
        const auto onProgress = [this, &member, id](const QString &text) {
            member.progress = text;
            emit progressed(id, text);
        };
        const auto onEnded = [&](const RunReport &report) { return noteEnd(member, report, round); };
        runs.append(
            {id, origin, Approval::ofAtMost(member.preview.plan, isBookkeeping), nextPass, onProgress, onEnded});
    }
    co_await m_reconciler.runInOrder(runs, stop);
    co_await m_session.events().flush(stop);
}

Task<Result<Pass>> Chain::nextPassOf(Member *member, Result<Round> *round, StopToken stop)
{
    const Preview &approved = member->preview;
    member->phase = Phase::Running;
    emit changed();
    if (!*round)
        co_return failure(round->error());
    (*round)->later.remove(approved.id);
    if (approved.error)
        co_return failure(*approved.error);

    const Preview fresh = co_await m_controller.planner().preview(approved.id, &**round, stop);
    if (stop.stop_requested())
        co_return cancelled();
    if (fresh.error)
        co_return failure(*fresh.error);
    if (!hasSameSource(fresh, approved))
        co_return failure(planChanged());
    const QString revision = fresh.status.revision;
    const auto conclude = [this, status = fresh.status](const RunReport &report) {
        return Conclusion{.events = eventsFor(status, report, m_session.clock().now())};
    };
    co_return Pass{fresh.plan, Pass::Sequel::RetryOnly,
                   revision.isEmpty() ? u"It has been let go."_s : u"Applied %1."_s.arg(shortRevision(revision)),
                   conclude};
}

bool Chain::noteEnd(Member &member, const RunReport &report, Result<Round> &round)
{
    member.report = {member.report.outcomes + withoutFinalizerAdvice(report.outcomes), report.result};
    member.phase = report.result ? Phase::Done : Phase::Failed;
    if (!report.result && report.result.error().reason == unevaluable)
        member.phase = Phase::Paused;
    if (round && !report.result)
        round->heldBack.insert(member.preview.id);
    emit changed();
    return member.phase != Phase::Paused;
}

} // namespace Pilothouse::Flux
