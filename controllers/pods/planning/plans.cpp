#include "controllers/pods/planning/plans.h"

#include "controllers/pods/planning/guesswork.h"

namespace Pilothouse::Consul {
namespace {

Step removalOf(const ObjectId &entry, const Held &held, const QString &reason)
{
    return {.verb = Verb::Delete,
            .target = entry,
            .reason = reason,
            .precondition = {held.podUid, held.fingerprint()},
            .destination = consulDestination};
}

/// \a held has no body if Consul lacks the entry.
Step writeOf(const ObjectId &id, const Held &held, QJsonObject after)
{
    QJsonObject before = held.body;
    const bool isNew = before.isEmpty();
    if (id.type == instanceKind && !isNew) {
        // Registering never changes a node that exists.
        before[u"Address"] = after[u"Address"];
        // With no service in it, a request changes only the check.
        if (before.value(u"Service") == after.value(u"Service")) {
            before.remove(u"Service");
            after.remove(u"Service");
        }
    }
    Step step{isNew ? Verb::Create : Verb::Update, id, isNew ? u"Consul lacks it."_s : u"It differs from the pod."_s,
              before, after};
    step.destination = consulDestination;
    step.precondition = {held.podUid, isNew ? QString() : held.fingerprint()};
    return step;
}

Step writeOfCheck(const ObjectId &id, const Held &held, const QJsonObject &fields)
{
    QJsonObject body = held.body;
    for (const QString &key : body.contains(u"Check") ? fields.keys() : QStringList())
        setField(body, {u"Check"_s, key}, fields[key]);
    return writeOf(id, held, body);
}

/// Traffic should stop at once, but the proxy needs its registration and its token until the pod has gone.
Step markTerminating(const ObjectId &id, const Held &held, const Pod &pod)
{
    const QString output = u"Pod \"%1\" is terminating"_s.arg(pod.id.path());
    return writeOfCheck(id, held, {{u"Status"_s, u"critical"_s}, {u"Output"_s, output}});
}

std::optional<Error> clashIn(const Gathered &gathered)
{
    std::optional<ObjectId> rival = gathered.elder;
    for (const Entry &entry : gathered.mapping.entries) {
        // Whoever has the entry keeps it.
        if (const auto held = gathered.held.constFind(entry.id); held != gathered.held.cend()) {
            rival = held->pod == gathered.id ? std::nullopt : std::optional(held->pod);
            if (rival)
                break;
        }
    }
    if (!rival)
        return std::nullopt;
    const QString owner = rival->name.isEmpty() ? u"something else"_s : u"the pod "_s + rival->path();
    return Error{Error::Kind::Conflict, u"Its name in Consul belongs to %1, and is left alone"_s.arg(owner),
                 u"Mirroring gives each Kubernetes namespace its own names."_s};
}

/// A token with no UID may be that of any pod of its name, a replacement included.
bool isSpent(const Held &token, const PodPtr &pod)
{
    return !pod || (!token.podUid.isEmpty() && token.podUid != pod->uid);
}

int removalRank(const Step &step)
{
    static const QList<GroupKind> order{workloadKind, destinationsKind, proxyKind, instanceKind, tokenKind};
    return static_cast<int>(order.indexOf(step.target.type));
}

QList<Step> surplusOf(const Gathered &gathered, Work &work)
{
    const PodPtr &pod = gathered.pod;
    const Mapping &mapping = gathered.mapping;
    QList<Step> steps;
    for (const auto &[id, held] : gathered.held.asKeyValueRange()) {
        const bool isThisPods = pod && (held.podUid.isEmpty() || held.podUid == pod->uid);
        if (held.pod != gathered.heldFor || id.type == healthKind
            || std::ranges::contains(mapping.entries, id, &Entry::id))
            continue;
        if (id.type == tokenKind) {
            if (isSpent(held, pod))
                steps.append(removalOf(id, held, u"The pod that logged in with it has gone."_s));
        } else if (!isThisPods) {
            steps.append(removalOf(id, held, u"The pod that it was written for has gone."_s));
        } else if (pod->deleting && id.type == instanceKind) {
            work.isDraining = true;
            work.note = u"It is terminating, and stays registered as critical until it has gone."_s;
            steps.append(markTerminating(id, held, *pod));
        } else if (mapping.kind != Mapping::Kind::Waiting) {
            work.note = mapping.why;
            steps.append(removalOf(id, held, u"The pod no longer calls for it."_s));
        }
    }
    std::ranges::stable_sort(steps, {}, removalRank);
    return steps;
}

QStringList remarksOn(const Plan &plan, const Gathered &gathered)
{
    const auto has = [steps = plan.steps()](Verb verb) { return std::ranges::contains(steps, verb, &Step::verb); };
    QStringList remarks;
    if (!gathered.guesswork.why.isEmpty() && (plan.hasLoss() || has(Verb::Create)))
        remarks.append(gathered.guesswork.why + u" So this goes by Pilothouse's settings, which may differ."_s);
    if (!gathered.seesTokens && has(Verb::Delete))
        remarks.append(u"ACL tokens cannot be listed, so none is deleted with it."_s);
    return remarks;
}

} // namespace

Work workFor(const Gathered &gathered)
{
    Work work;
    if (const std::optional<Error> clash = clashIn(gathered))
        return {.faults = {*clash}};

    QList<Step> steps;
    for (const Entry &entry : gathered.mapping.entries) {
        const Held held = gathered.held.value(entry.id);
        if (!entry.body.isEmpty())
            steps.append(writeOf(entry.id, held, entry.bodyOver(held.body)));
        else if (gathered.held.contains(entry.id))
            steps.append(writeOfCheck(entry.id, held, entry.check));
    }
    steps += surplusOf(gathered, work);
    steps.removeIf([](const Step &step) { return step.verb == Verb::Update && step.before == step.after; });
    if (steps.isEmpty())
        return work;
    for (Step &step : steps)
        step.loss = lossByGuessing(step, gathered);
    // No proxy is written beside a V1 service that has changed hands; and V2 takes nothing without its namespace.
    const Error::Kind fatal = steps.first().target.type == instanceKind ? Error::Kind::Conflict : Error::Kind::NotFound;
    work.plan = {{Stage{.steps = steps, .onError = Stage::OnError::CarryOn, .stopsAt = fatal}}};
    work.plan.remarks = remarksOn(work.plan, gathered);
    work.isManualOnly = !gathered.isFromThisCluster && gathered.mapping.entries.isEmpty();
    return work;
}

} // namespace Pilothouse::Consul
