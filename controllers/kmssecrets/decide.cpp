#include "controllers/kmssecrets/decide.h"

#include "controllers/kmssecrets/conditions.h"
#include "controllers/kmssecrets/redeploy.h"
#include "core/base/text.h"

namespace Pilothouse::Kms {
namespace {

using Status = Condition::Status;

const QString lastSyncLabel = u"Last sync"_s;
const QString nextSyncLabel = u"Next"_s;
const QList<std::pair<QString, QString>> conditionLabels{
    {u"Token"_s, tokenCondition}, {u"Synced"_s, syncCondition}, {u"Redeploy"_s, redeployCondition}};

Decision rowOf(const KmsSecret &resource, State state, const QString &message)
{
    Decision row{{resource.id, state, message}};
    row.uid = resource.uid;
    row.links = {{resource.credentials, Link::Kind::Uses}};
    for (const Target &target : resource.targets)
        row.products.append({target.id});
    row.conditions = resource.conditions;
    for (Condition &condition : row.conditions)
        condition.type.remove(keyPrefix);
    for (const auto &[label, type] : conditionLabels) {
        const Condition condition = findCondition(resource.conditions, type);
        row.facts.append({label, condition.status == Status::Unknown ? QString() : condition.statusText()});
    }
    const KeyScope &scope = resource.scope;
    QStringList targets;
    for (const Target &target : resource.targets)
        targets.append(target.id.namespaceName == resource.id.namespaceName ? target.id.name : target.id.path());
    row.facts +=
        {{u"Scope"_s,
          scope.project.isEmpty() ? QString() : u"%1/%2:/%3"_s.arg(scope.project, scope.environment, scope.folder())},
         {u"Keys"_s, scope.keys.size()},
         {u"Targets"_s, listed(targets, 3)}};
    return row;
}

/// The operator records only when a condition last changed.
Fact recordedSync(const KmsSecret &resource)
{
    const Condition synced = findCondition(resource.conditions, syncCondition);
    return {lastSyncLabel, synced.status == Status::True ? synced.lastTransition : QDateTime(), u"or later"_s};
}

struct Work
{
    QList<Step> writes = {};
    Redeploy redeploy = {};
    std::optional<Stop> stop = {};
};

Work workFor(const Gathered &gathered)
{
    const KmsSecret &resource = gathered.resource;
    const std::expected<Values, Stop> &values = gathered.fetch.values;
    if (!values || gathered.refusedWrite)
        return {.stop = values ? gathered.refusedWrite : values.error()};
    if (gathered.clash)
        return {.stop = gathered.clash};
    const auto writes = planTargets(resource, *values, gathered.targets, gathered.identity.secret, gathered.settings);
    if (!writes)
        return {.stop = writes.error()};
    if (!gathered.consumers)
        return {*writes,
                {},
                Stop{Stop::Step::Redeploy, u"Workloads cannot be listed. "_s + gathered.consumers.error().message}};

    QSet<ObjectId> changed;
    for (const Step &step : *writes) {
        if (step.verb == Verb::Update && step.before[u"data"] != step.after[u"data"])
            changed.insert(step.target);
    }
    Work work{*writes, Redeploy::plan(resource, versionOf(*values, resource.scope.path), changed, *gathered.consumers)};
    if (const std::optional<QString> &fault = work.redeploy.fault)
        work.stop = Stop{Stop::Step::Redeploy, *fault};
    return work;
}

Plan planOf(const Gathered &gathered, const Work &work)
{
    Plan plan;
    if (const std::optional<Step> &step = gathered.identity.step)
        plan.stages.append({{*step}, Stage::OnError::CarryOn});
    if (!work.writes.isEmpty())
        plan.stages.append({work.writes});
    if (!work.redeploy.steps.isEmpty())
        plan.stages.append({work.redeploy.steps, Stage::OnError::StopAfterStage});
    if (const std::optional<Step> step = planConditions(gathered.resource, work.stop, work.redeploy.followers))
        plan.stages.append({{*step}});
    if (!work.redeploy.restarting.isEmpty())
        plan.remarks.append(u"Will restart: %1."_s.arg(listed(work.redeploy.restarting, 20)));
    if (!work.redeploy.leftBehind.isEmpty())
        plan.remarks.append(u"Will keep the old value: %1."_s.arg(listed(work.redeploy.leftBehind, 20)));
    return plan;
}

QString adviceOn(const Stop &stop, const Gathered &gathered)
{
    const std::optional<Route> suggested = Route::suggestedFor(gathered.fetch.host);
    if (!stop.isUnreachable || !suggested)
        return {};
    const std::optional<Route> own = gathered.settings.routeFor(gathered.fetch.host);
    const Route route{suggested->from, own.value_or(*suggested).to};
    return u" It is inside the cluster. Run: "_s + route.portForwardCommand(gathered.context)
           + (own ? QString() : u" and add --kms-route "_s + route.text());
}

QString summaryOf(const Work &work, const Plan &plan)
{
    QStringList targets;
    for (const Step &step : work.writes)
        targets.append(step.target.type.kind + u' ' + step.target.name);
    const qsizetype restarts = work.redeploy.restarting.size();
    if (!targets.isEmpty()) {
        const QString differ = targets.size() == 1 ? u"differs"_s : u"differ"_s;
        return u"%1 %2 from KMS."_s.arg(listed(targets), differ)
               + (restarts == 0 ? QString() : u" Reconcile restarts %1."_s.arg(counted(restarts, u"workload"_s)));
    }
    if (restarts > 0)
        return u"Its values have yet to reach %1."_s.arg(listed(work.redeploy.restarting));
    if (!plan.isEmpty())
        return u"Its targets match KMS, but its conditions, its identity or a marker is not up to date."_s;
    const QStringList &rollouts = work.redeploy.rollouts;
    return u"Its targets match KMS."_s
           + (rollouts.isEmpty() ? QString() : u" Rolling out: %1."_s.arg(listed(rollouts)));
}

} // namespace

Decision decide(const Gathered &gathered)
{
    const KmsSecret &resource = gathered.resource;
    if (gathered.fetch.awaitsApproval)
        return describeUnchecked(resource, gathered.fetch.host);
    const Work work = workFor(gathered);
    const Plan plan = planOf(gathered, work);
    Decision row = work.stop ? rowOf(resource, State::Failed, work.stop->message + adviceOn(*work.stop, gathered))
                             : rowOf(resource, plan.isEmpty() ? State::Ready : State::Drifted, summaryOf(work, plan));
    row.plan = plan;

    const Result<QString> &nodeId = gathered.identity.nodeId;
    const bool isInSync = !work.stop && work.writes.isEmpty();
    row.facts += {isInSync ? Fact{lastSyncLabel, gathered.fetchedAt} : recordedSync(resource),
                  {nextSyncLabel, gathered.fetchedAt + resource.interval},
                  {u"Stopped at"_s, work.stop ? work.stop->stepName() : QString()},
                  {u"Host"_s, gathered.fetch.host.toString()},
                  {u"NodeID"_s, nodeId ? *nodeId : nodeId.error().message}};
    return row;
}

Decision describeUnchecked(const KmsSecret &resource, const std::optional<QUrl> &unapprovedHost)
{
    const auto isFalse = [](const Condition &condition) {
        return condition.type.startsWith(keyPrefix) && condition.status == Status::False;
    };
    Decision row = rowOf(resource, State::Pending, u"Nothing has synced its present spec."_s);
    const Condition synced = findCondition(resource.conditions, syncCondition);
    // The operator leaves observedGeneration out.
    const bool isCurrent = synced.observedGeneration == 0 || synced.observedGeneration == resource.generation;
    if (const auto fault = std::ranges::find_if(resource.conditions, isFalse); fault != resource.conditions.end()) {
        row.state = State::Failed;
        row.message = u"Its conditions say: "_s + fault->message;
    } else if (synced.status == Status::True && isCurrent) {
        row.state = State::Ready;
        row.message = u"Its conditions say that it is synced."_s;
    }
    row.facts.append(recordedSync(resource));
    if (unapprovedHost) {
        const QString host = unapprovedHost->toString();
        row.refusal =
            Error{Error::Kind::Refused, u"There is no plan, because the KMS host %1 is not approved."_s.arg(host),
                  u"Approve it in the window, or with --kms-allow."_s};
        row.message += u' ' + row.refusal->message;
    }
    return row;
}

Decision decideDeletion(const KmsSecret &resource)
{
    const FieldPath path{u"metadata"_s, u"finalizers"_s};
    QVariantList others = resource.finalizers.toVariantList();
    if (others.removeAll(finalizer) == 0)
        return rowOf(resource, State::Pending, u"It is being deleted, and waits for the finalizers of others."_s);
    Step step{Verb::Patch, resource.id, u"Its finalizer is all that this controller has to let go of."_s};
    step.precondition = {resource.uid, resource.resourceVersion};
    setField(step.before, path, resource.finalizers);
    setField(step.after, path, QJsonArray::fromVariantList(others));
    Decision row = rowOf(resource, State::Drifted, u"It is being deleted, and its finalizer holds it back."_s);
    row.plan = Plan::of(step);
    return row;
}

QStringList columns()
{
    QStringList labels;
    for (const auto &[label, type] : conditionLabels)
        labels.append(label);
    return labels << u"Scope"_s << u"Keys"_s << u"Targets"_s << lastSyncLabel << nextSyncLabel;
}

} // namespace Pilothouse::Kms
