#include "controllers/kmssecrets/planning/decide.h"

#include "controllers/kmssecrets/objects/conditions.h"
#include "controllers/kmssecrets/planning/redeploy.h"
#include "core/base/text.h"

namespace Pilothouse::Kms {
namespace {

struct Work
{
    TargetWrites writes = {};
    Redeploy redeploy = {};
    std::optional<Stop> stop = {};
};

Work workFor(const Gathered &gathered)
{
    const KmsSecret &resource = gathered.resource;
    const Fetch &fetch = gathered.fetch;
    if (gathered.clash && gathered.clash->step == Stop::Step::Identity)
        return {.stop = gathered.clash};
    if (fetch.stop || gathered.refusedWrite)
        return {.stop = fetch.stop ? fetch.stop : gathered.refusedWrite};
    if (gathered.clash)
        return {.stop = gathered.clash};
    const auto writes =
        planTargets(resource, fetch.values, gathered.targets, gathered.identity.secret, gathered.settings);
    if (writes.stop)
        return {.stop = writes.stop};
    if (!gathered.consumers)
        return {
            writes, {}, Stop::by(Stop::Step::Redeploy, gathered.consumers.error(), u"Workloads cannot be listed. "_s)};

    QSet<ObjectId> changed;
    for (const Step &step : writes.steps) {
        if (step.verb == Verb::Update && step.before[u"data"] != step.after[u"data"])
            changed.insert(step.target);
    }
    Work work{writes,
              Redeploy::plan(resource, versionOf(fetch.values, resource.scope.path), changed, *gathered.consumers)};
    if (const std::optional<QString> &fault = work.redeploy.fault)
        work.stop = Stop::at(Stop::Step::Redeploy, *fault);
    return work;
}

Plan planOf(const Gathered &gathered, const Work &work)
{
    // A pass that we cannot make leaves no trace.
    if (work.stop && !work.stop->isRecorded() && work.stop->step < Stop::Step::Redeploy)
        return {};
    Plan plan;
    if (const std::optional<Step> &step = gathered.identity.step)
        plan.stages.append({{*step}, Stage::OnError::CarryOn});
    if (!work.writes.steps.isEmpty())
        plan.stages.append({work.writes.steps});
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

QString adviceOn(const QUrl &host, const Gathered &gathered)
{
    const Settings &settings = gathered.settings;
    const std::optional<Route> stored = settings.unconfirmedRouteFor(host);
    const std::optional<Route> inward = settings.routeInto(host);
    if (!inward)
        return stored ? u" To confirm your stored route for this cluster, add --kms-route "_s + stored->text()
                      : QString();
    return u" It is inside the cluster. Run: "_s + inward->portForwardCommand(gathered.context)
           + (settings.routeFor(host) ? QString() : u" and add --kms-route "_s + stored.value_or(*inward).text());
}

QString describe(const Stop &stop, const Gathered &gathered)
{
    if (stop.isRecorded())
        return stop.error.message;
    return stop.error.message + (stop.error.message.endsWith(u'.') ? u" "_s : u". "_s)
           + u"That may be so only from here, so it is not recorded."_s
           + (stop.isUnreachable() ? adviceOn(gathered.fetch.host, gathered) : QString());
}

QString summaryOf(const Work &work, const Plan &plan)
{
    QStringList targets;
    for (const Step &step : work.writes.steps)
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
        return describeUnchecked(resource, gathered.sighting);
    const Work work = workFor(gathered);
    const Plan plan = planOf(gathered, work);
    const QString lost = lostTargets(resource, gathered.sighting);
    QStringList sentences{lost, work.stop ? describe(*work.stop, gathered) : summaryOf(work, plan)};
    sentences << work.writes.takeovers << gathered.identity.remark;
    sentences.removeAll(QString());
    const State unlessFailed = plan.isEmpty() ? State::Ready : State::Drifted;
    Decision row = rowOf(resource, work.stop || !lost.isEmpty() ? State::Failed : unlessFailed, sentences.join(u' '),
                         gathered.sighting);
    row.plan = plan;

    const Result<QString> &nodeId = gathered.identity.nodeId;
    const bool isInSync = !work.stop && work.writes.steps.isEmpty();
    row.facts += {isInSync ? Fact{lastSyncLabel, gathered.fetchedAt} : recordedSync(resource),
                  {nextSyncLabel, gathered.fetchedAt + resource.interval},
                  {u"Stopped at"_s, work.stop ? work.stop->stepName() : QString()},
                  {u"Host"_s, gathered.fetch.host.toString()},
                  {u"NodeID"_s, nodeId ? *nodeId : nodeId.error().message}};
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

} // namespace Pilothouse::Kms
