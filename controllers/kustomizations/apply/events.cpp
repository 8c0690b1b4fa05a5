#include "controllers/kustomizations/apply/events.h"

#include "controllers/kustomizations/apply/cluster/spec.h"

namespace Pilothouse::Flux {
namespace {

/// What a run has stored.
struct Changes
{
    QStringList applied;
    QStringList deleted;
    QJsonObject kustomization; ///< As the last write left it.
    bool wroteStatus = false;
};

QString lineFor(const ObjectId &id, const QString &action)
{
    return id.text() + u' ' + action;
}

Changes changesIn(const RunReport &report, const StatusWriter &status)
{
    Changes changes{.applied = {}, .deleted = {}, .kustomization = status.live};
    for (const auto &[step, reply] : report.outcomes) {
        if (!reply)
            continue;
        if (isBookkeeping(step)) {
            changes.kustomization = reply->object;
            changes.wroteStatus = changes.wroteStatus || !step.subresource.isEmpty();
        } else if (step.verb == Verb::Delete) {
            changes.deleted.append(lineFor(step.target, u"deleted"_s));
        } else if (step.verb == Verb::Apply) {
            changes.applied.append(
                lineFor(step.target, step.precondition.uid.isEmpty() ? u"created"_s : u"configured"_s));
            // What is recreated counts as created, and no more.
            changes.deleted.removeOne(lineFor(step.target, u"deleted"_s));
        }
    }
    return changes;
}

} // namespace

QList<EventNote> eventsFor(const StatusWriter &status, const RunReport &report, const QDateTime &now,
                           std::optional<Duration> nextRun)
{
    const Changes changes = changesIn(report, status);
    const FluxObject before(kustomizationKind, status.live);
    const FluxObject after(kustomizationKind, changes.kustomization);
    const Condition ready = after.ready();
    QList<EventNote> events;
    const auto add = [&](const QString &reason, const QString &message, bool isWarning = false) {
        if (!message.isEmpty() && !after.uid.isEmpty())
            events.append(
                {status.id, after.uid, changes.kustomization[u"apiVersion"].toString(), reason, message, isWarning});
    };

    // Each has the reason that Ready had at the time.
    QString underWay = Reason::progressing;
    if (before.deleting)
        underWay = ready.reason.isEmpty() ? u"info"_s : ready.reason;
    add(underWay, changes.applied.join(u'\n'));
    add(underWay, changes.deleted.join(u'\n'));
    if (!changes.wroteStatus || ready.status == Condition::Status::Unknown)
        return events;
    if (ready.reason == Reason::dependencyNotReady) {
        add(ready.reason, u"Dependencies do not meet ready condition, retrying in 30s"_s);
        return events;
    }
    if (ready.status == Condition::Status::False) {
        add(ready.reason, ready.message, true);
        return events;
    }

    const bool wasHealthy = findCondition(before.conditions, healthyCondition).status == Condition::Status::True;
    if (!wasHealthy || (before.revision != after.revision && !changes.applied.isEmpty()))
        add(underWay, findCondition(after.conditions, healthyCondition).message);
    const QString finished = u"Reconciliation finished in "_s + goDurationText(now - status.began);
    add(ready.reason, nextRun ? finished + u", next run in "_s + goDurationText(*nextRun) : finished);
    return events;
}

} // namespace Pilothouse::Flux
