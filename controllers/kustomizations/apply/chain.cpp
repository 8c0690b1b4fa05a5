#include "controllers/kustomizations/apply/chain.h"

#include "controllers/kustomizations/apply/events.h"

namespace Pilothouse::Flux {
namespace {

using Phase = Chain::Member::Phase;

constexpr int maxAttempts = 3;

/// What earlier members have written may make a step needless, or let the server judge it at last.
bool isCoveredBy(const Preview &fresh, const Preview &approved)
{
    // A checkout's files are fixed, but a newer artifact may have come.
    if (fresh.isFromCheckout != approved.isFromCheckout
        || (!fresh.isFromCheckout && fresh.status.revision != approved.status.revision))
        return false;
    QMap<std::pair<ObjectId, Verb>, Step> shown;
    for (const Step &step : approved.changes())
        shown.insert({step.target, step.verb}, step);
    return std::ranges::all_of(fresh.changes(), [&shown](const Step &step) {
        const auto match = shown.constFind({step.target, step.verb});
        if (match == shown.cend() || match->destination != step.destination || match->actAs != step.actAs)
            return false;
        if (step.verb != Verb::Apply)
            return match->precondition.uid == step.precondition.uid;
        return match->body == step.body && (match->before.isEmpty() || match->changes() == step.changes());
    });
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

} // namespace

Chain::Chain(Session &session, Choices choices)
    : m_session(session)
    , m_controller(controllerIn(session))
    , m_choices(std::move(choices))
{
}

ApplyController &Chain::controllerIn(Session &session)
{
    return dynamic_cast<ApplyController &>(session.reconciler(ApplyController::describe().name)->controller());
}

Plan Chain::plan() const
{
    Plan whole;
    for (const Member &member : m_members) {
        if (!member.preview.setback && member.phase != Phase::Done) {
            whole.stages += member.preview.plan.stages;
            whole.remarks += member.preview.plan.remarks;
        }
    }
    return whole;
}

Result<> Chain::permission() const
{
    for (const Member &member : m_members) {
        if (const Preview &preview = member.preview; preview.setback && !preview.namesToOverride.isEmpty())
            return failure(preview.setback->error);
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
        const Attempt<Recipe> recipe = co_await m_controller.planner().recipeFor(id, &*round, stop);
        const bool isOrphan =
            recipe ? m_choices.copy && !recipe->local : recipe.error().error.kind == Error::Kind::NotFound;
        if (!isOrphan && !(recipe && recipe->isSuspended()))
            wanted.append(id);
        if (const std::optional<Error> why = recipe.value_or(Recipe()).whyNotLocal)
            emit passedOver(id, why->message);
    }
    co_return wanted;
}

/// Depth first. A cycle is merely broken, since its members then hold each other back.
Task<> Chain::visit(ObjectId id, Ordering *ordering, Round *round, StopToken stop)
{
    if (ordering->seen.contains(id) || stop.stop_requested())
        co_return;
    ordering->seen.insert(id);
    const Attempt<Recipe> recipe = co_await m_controller.planner().recipeFor(id, round, stop);
    const bool isPassedOver = recipe ? recipe->isSuspended() : recipe.error().error.kind == Error::Kind::NotFound;
    if (isPassedOver && !ordering->targets.contains(id))
        co_return;
    if (recipe) {
        const ObjectId parent = recipe->parent.value_or(id);
        if (ordering->targets.contains(parent) || (m_choices.withDependencies && recipe->live.isEmpty()))
            co_await visit(parent, ordering, round, stop);
        for (const Dependency &dependency : recipe->kustomization->dependsOn) {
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
        if (preview.setback && preview.setback->reason.isEmpty()
            && preview.setback->error.kind == Error::Kind::NotFound)
            co_return failure(preview.setback->error);
        if (const std::optional<Error> &why = preview.whyNotFromCheckout; why && m_dependencies.contains(id))
            preview.plan.remarks.prepend(u"%1 comes from the cluster's artifact. %2"_s.arg(id.name, why->message));
        if (!preview.isFluxsOwn && !preview.changes().isEmpty() && m_controller.counterpart() != Presence::Absent) {
            const QString who =
                m_controller.counterpart() == Presence::Alive ? u"Flux is running, and"_s : u"If Flux is running, it"_s;
            preview.plan.remarks.prepend(
                u"%1 will undo this at its next pass, unless %2 is suspended or its source gets these files."_s.arg(
                    who, id.name));
        }
        (preview.setback ? round.heldBack : round.takenAsReady).insert(id);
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
    for (const Member &member : std::as_const(m_members)) {
        if (round)
            round->later.insert(member.preview.id);
    }
    for (Member &member : m_members) {
        const ObjectId id = member.preview.id;
        if (round)
            round->later.remove(id);
        if (member.phase == Phase::Done)
            continue;
        const ProgressHandler onProgress = [&](const QString &text) {
            member.progress = text;
            emit progressed(id, text);
        };
        member.phase = Phase::Running;
        emit changed();
        RunReport report{{}, round.transform([](const Round &) { return QString(); })};
        if (round)
            report = co_await apply(member.preview, &*round, origin, onProgress, stop);
        member.report = {member.report.outcomes + report.outcomes, report.result};
        member.phase = report.result ? Phase::Done : Phase::Failed;
        if (!report.result && report.result.error().reason == unevaluable)
            member.phase = Phase::Paused;
        if (round && !report.result)
            round->heldBack.insert(id);
        emit changed();
        if (member.phase == Phase::Paused)
            break;
    }
    co_await m_session.events().flush(stop);
}

Task<RunReport> Chain::apply(Preview approved, Round *round, WriteOrigin origin, ProgressHandler onProgress,
                             StopToken stop)
{
    RunReport report{{}, failure(approved.setback.value_or(Setback()).error)};
    for (int attempt = 0; attempt < maxAttempts && !approved.setback; ++attempt) {
        const Preview fresh = co_await m_controller.planner().preview(approved.id, round, stop);
        if (stop.stop_requested())
            co_return RunReport{report.outcomes, cancelled()};
        if (fresh.setback)
            co_return RunReport{report.outcomes, failure(fresh.setback->error)};
        if (!isCoveredBy(fresh, approved)) {
            co_return RunReport{report.outcomes,
                                failure(Error::Kind::Refused,
                                        u"The plan has changed since it was shown, and the new one was not applied."_s,
                                        u"Preview it again."_s)};
        }
        const RunReport latest = co_await m_session.executor().run(fresh.plan, origin, onProgress, stop);
        for (const EventNote &event : eventsFor(fresh.status, latest, m_session.clock().now()))
            m_session.events().record(event, origin);
        const QString done = fresh.status.revision.isEmpty()
                                 ? u"It has been let go."_s
                                 : u"Applied %1."_s.arg(shortRevision(fresh.status.revision));
        report = {report.outcomes + latest.outcomes,
                  latest.result.transform([&done](const QString &) { return done; })};
        if (!failedWith(report.result, Error::Kind::Conflict))
            break;
    }
    co_return report;
}

} // namespace Pilothouse::Flux
