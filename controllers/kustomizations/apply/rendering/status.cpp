#include "controllers/kustomizations/apply/rendering/status.h"

#include "controllers/kustomizations/apply/cluster/spec.h"
#include "controllers/kustomizations/apply/rendering/history.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse::Flux {
namespace {

using Status = Condition::Status;

const QString ready = u"Ready"_s;
const QString reconciling = u"Reconciling"_s;
const QString stalled = u"Stalled"_s;
const QString succeededReason = u"ReconciliationSucceeded"_s;
const QString statusManager = u"gotk-kustomize-controller"_s;

/// In place of conditions and inventories in full.
QJsonObject summaryOf(const QJsonObject &status)
{
    QJsonObject summary;
    for (const QJsonValue condition : status[u"conditions"].toArray()) {
        if (condition[u"type"] == ready)
            summary[ready] = u"%1, %2"_s.arg(condition[u"status"].toString(), condition[u"reason"].toString());
    }
    if (status.contains(u"lastAppliedRevision"))
        summary[u"lastAppliedRevision"] = shortRevision(status[u"lastAppliedRevision"].toString());
    if (status.contains(u"inventory"))
        summary[u"inventory"] = counted(status[u"inventory"][u"entries"].toArray().size(), u"object"_s);
    return {{u"status"_s, summary}};
}

/// \a conditions take the place of Ready, Reconciling and Stalled, and of any other that is among them or \a dropped.
Step writeOf(const StatusWriter &writer, const QString &reason, QJsonObject fields, const QList<Condition> &conditions,
             const QString &dropped = {})
{
    const QJsonObject before = writer.live[u"status"].toObject();
    Step step{.target = writer.id, .reason = reason, .subresource = u"status"_s, .fieldManager = statusManager};
    const FluxObject stored(kustomizationKind, writer.live);
    step.precondition.uid = stored.uid;

    QJsonArray list;
    for (const QJsonValue other : before[u"conditions"].toArray()) {
        const QString type = other[u"type"].toString();
        if (!QStringList{ready, reconciling, stalled, dropped}.contains(type)
            && !std::ranges::contains(conditions, type, &Condition::type))
            list.append(other);
    }
    for (const Condition &condition : conditions) {
        const Condition was = findCondition(stored.conditions, condition.type);
        list.append(QJsonObject{{u"type"_s, condition.type},
                                {u"status"_s, condition.statusText()},
                                {u"reason"_s, condition.reason},
                                {u"message"_s, condition.message.left(20'000)},
                                {u"observedGeneration"_s, writer.generation},
                                {u"lastTransitionTime"_s, timeText(was.lastTransition)}});
        if (writer.hasBegun || was.status != condition.status || !was.lastTransition.isValid())
            step.lateValues.append(
                LateValue::timestamp({u"status"_s, u"conditions"_s, condition.type, u"lastTransitionTime"_s}));
    }
    fields[u"conditions"] = list;
    if (!writer.revision.isEmpty())
        fields[u"lastAttemptedRevision"] = writer.revision;
    step.body[u"status"] = fields;

    QJsonObject after = before;
    for (const QString &key : fields.keys())
        after[key] = fields[key];
    step.before = summaryOf(before);
    step.after = summaryOf(after);
    return step;
}

void addHistory(Step &step, const StatusWriter &writer, const QString &outcome)
{
    if (writer.digest.isEmpty())
        return;
    const HistoryEntry pass{writer.digest, outcome, writer.revision, writer.originRevision, writer.began, writer.began};
    const QJsonArray history = withEntry(writer.live[u"status"][u"history"].toArray(), pass);
    const FieldPath path{u"status"_s, u"history"_s};
    setField(step.body, path, history);

    const auto latest = [&path](const QString &field) { return path + FieldPath{u"0"_s, field}; };
    const auto elapsed = [began = writer.began](const QDateTime &now) { return goDurationText(now - began); };
    step.lateValues.append({latest(u"lastReconciledDuration"_s), u"(the time that it took)"_s, elapsed});
    step.lateValues.append(LateValue::timestamp(latest(u"lastReconciled"_s)));
    if (history.first()[u"totalReconciliations"] == 1)
        step.lateValues.append(LateValue::timestamp(latest(u"firstReconciled"_s)));
}

/// A running Flux may have added to the inventory since it was read. Only the plan's first write to it can tell.
void requireUnchanged(Step &step, const StatusWriter &writer)
{
    if (!writer.hasBegun && writer.finalizer().isEmpty())
        step.precondition.resourceVersion = Object(kustomizationKind, writer.live).resourceVersion;
}

/// Flux echoes a request when a pass ends, however that is.
QJsonObject echoOf(const QJsonObject &live)
{
    const QString request = FluxObject(kustomizationKind, live).requestedAt;
    return request.isEmpty() ? QJsonObject() : QJsonObject{{u"lastHandledReconcileAt"_s, request}};
}

bool saysTheSame(const StatusWriter &writer, const QString &reason)
{
    const FluxObject stored(kustomizationKind, writer.live);
    return !writer.hasBegun && stored.ready().reason == reason && stored.ready().observedGeneration == writer.generation
           && (stored.requestedAt.isEmpty() || stored.requestedAt == stored.handledRequest);
}

} // namespace

bool isBookkeeping(const Step &step)
{
    return step.fieldManager == statusManager;
}

bool StatusWriter::saysSucceeded(const Inventory &inventory) const
{
    const FluxObject stored(kustomizationKind, live);
    return saysTheSame(*this, succeededReason) && stored.isReadyNow() && stored.revision == revision
           && inventoryOf(live) == inventory;
}

QList<Step> StatusWriter::finalizer() const
{
    const Object stored(kustomizationKind, live);
    const FieldPath path{u"metadata"_s, u"finalizers"_s};
    if (stored.deleting || fieldAt(live, path).toArray().contains(fluxFinalizer))
        return {};
    // Applied, since the server then merges it with the finalizers of others.
    Step step{.verb = Verb::Apply,
              .target = id,
              .reason = u"It gets Flux's finalizer, so that its objects can be pruned when it is deleted."_s,
              .precondition = {stored.uid, stored.resourceVersion},
              .fieldManager = statusManager};
    setField(step.after, path, QJsonArray{fluxFinalizer});
    return {step};
}

Step StatusWriter::begun(const Inventory &inventory) const
{
    const QString message = u"Pilothouse is applying "_s + revision;
    Step step = writeOf(*this, u"The inventory is written first, so that an interrupted run loses nothing."_s,
                        {{u"inventory"_s, inventoryJson(inventory)}},
                        {{ready, Status::Unknown, Reason::progressing, message},
                         {reconciling, Status::True, Reason::progressing, message}});
    requireUnchanged(step, *this);
    return step;
}

Step StatusWriter::succeeded(const Inventory &inventory, const QString &health) const
{
    QJsonObject fields = echoOf(live);
    fields[u"inventory"] = inventoryJson(inventory);
    fields[u"observedGeneration"] = generation;
    fields[u"lastAppliedRevision"] = revision;
    fields[u"lastAppliedOriginRevision"] = originRevision.isEmpty() ? QJsonValue() : originRevision;
    QList<Condition> conditions{{ready, Status::True, succeededReason, u"Applied revision: "_s + revision}};
    if (!health.isEmpty())
        conditions.append({healthyCondition, Status::True, u"Succeeded"_s, health});
    Step step = writeOf(*this, u"The outcome is recorded as Flux would."_s, fields, conditions, healthyCondition);
    addHistory(step, *this, succeededReason);
    requireUnchanged(step, *this);
    return step;
}

QList<Step> StatusWriter::failed(const QString &reason, const QString &message,
                                 const std::optional<Inventory> &inventory) const
{
    if (saysTheSame(*this, reason) && FluxObject(kustomizationKind, live).ready().message == message)
        return {};
    QJsonObject fields = echoOf(live);
    if (inventory)
        fields[u"inventory"] = inventoryJson(*inventory);
    QList<Condition> conditions{{ready, Status::False, reason, message}};
    if (reason == Reason::invalidExpression || reason == Reason::accessDenied)
        conditions.append({stalled, Status::True, reason, message});
    else
        conditions.append({reconciling, Status::True, u"ProgressingWithRetry"_s, message});
    if (reason == Reason::invalidExpression)
        fields[u"observedGeneration"] = generation;
    if (reason == Reason::healthCheckFailed)
        conditions.append({healthyCondition, Status::False, reason, message});
    Step step = writeOf(*this, u"The failure is recorded as Flux would."_s, fields, conditions);
    if (QStringList{Reason::reconciliationFailed, Reason::pruneFailed, Reason::healthCheckFailed}.contains(reason))
        addHistory(step, *this, reason);
    return {step};
}

} // namespace Pilothouse::Flux
