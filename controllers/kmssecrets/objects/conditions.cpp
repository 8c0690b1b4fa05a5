#include "controllers/kmssecrets/objects/conditions.h"

#include "core/base/text.h"

namespace Pilothouse::Kms {
namespace {

using Status = Condition::Status;

const QString ok = u"OK"_s;
const QString error = u"Error"_s;

QList<Condition> conditionsFor(const KmsSecret &resource, const std::optional<Stop> &stop, qsizetype workloads)
{
    QList<Condition> conditions;
    if (stop && stop->step == Stop::Step::Login)
        conditions.append({tokenCondition, Status::False, error, stop->error.message});
    else if (!stop || stop->step > Stop::Step::Login)
        conditions.append({tokenCondition, Status::True, ok, u"Logged in with UNIVERSAL_MACHINE_IDENTITY."_s});

    if (stop && stop->step < Stop::Step::Redeploy) {
        conditions.append({syncCondition, Status::False, error, stop->error.message});
        conditions.append({redeployCondition, Status::False, u"Stopped"_s, stop->error.message});
        return conditions;
    }
    conditions.append(
        {syncCondition, Status::True, ok, u"Synced %1."_s.arg(counted(resource.scope.keys.size(), u"key"_s))});
    if (stop && stop->isRecorded())
        conditions.append({redeployCondition, Status::False, error, stop->error.message});
    else if (!stop)
        conditions.append(
            {redeployCondition, Status::True, ok, u"Keeping %1 up to date."_s.arg(counted(workloads, u"workload"_s))});
    return conditions;
}

} // namespace

std::optional<Step> planConditions(const KmsSecret &resource, const std::optional<Stop> &stop, qsizetype workloads)
{
    const FieldPath list{u"status"_s, u"conditions"_s};
    const bool hasFailed = stop && stop->isRecorded();
    Step step{Verb::Patch, resource.id, hasFailed ? u"It records the failure."_s : u"It records the sync."_s};
    step.subresource = u"status"_s;
    step.precondition = {resource.uid, resource.resourceVersion};

    QJsonArray entries = resource.storedConditions;
    for (const Condition &wanted : conditionsFor(resource, stop, workloads)) {
        const qsizetype index =
            std::ranges::find(resource.conditions, wanted.type, &Condition::type) - resource.conditions.begin();
        const bool isStored = index < resource.conditions.size();
        QJsonObject entry = isStored ? entries.at(index).toObject() : QJsonObject{{u"type"_s, wanted.type}};
        if (entry[u"status"] != wanted.statusText())
            step.lateValues.append(LateValue::timestamp(list + FieldPath{wanted.type, u"lastTransitionTime"_s}));
        entry[u"status"] = wanted.statusText();
        entry[u"reason"] = wanted.reason;
        entry[u"message"] = oneLine(wanted.message);
        entry[u"observedGeneration"] = resource.generation;
        if (isStored)
            entries[index] = entry;
        else
            entries.append(entry);
    }
    setField(step.before, list, resource.storedConditions);
    setField(step.after, list, entries);
    return entries == resource.storedConditions ? std::nullopt : std::optional(step);
}

} // namespace Pilothouse::Kms
