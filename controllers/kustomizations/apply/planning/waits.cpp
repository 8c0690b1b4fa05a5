#include "controllers/kustomizations/apply/planning/waits.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "controllers/kustomizations/apply/planning/health.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"
#include "core/yaml/writer.h"

namespace Pilothouse::Flux {
namespace {

using Progress = Result<Wait::Progress>;

struct Finding
{
    Health health;
    QJsonObject object = {};
};

QString subjectOf(const QList<ObjectId> &ids)
{
    return ids.size() == 1 ? ids.first().text() + u" is"_s : counted(ids.size(), u"object"_s) + u" are"_s;
}

/// Discovery learns of a kind a moment after its CRD is established.
Task<bool> isServed(Access access, QJsonObject definition, StopToken stop)
{
    Discovery &discovery = access.cluster->discovery();
    if (!servesAnyVersion(definition) || co_await discovery.resolve(typeDefinedBy(definition), stop))
        co_return true;
    discovery.invalidate();
    co_return false;
}

Task<Finding> examine(std::shared_ptr<const HealthChecks> checks, ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await lookUp(checks->access, id, {}, stop);
    if (!object) {
        const bool isHidden = object.error().kind == Error::Kind::Forbidden;
        co_return Finding{{isHidden ? Health::Kind::Unknown : Health::Kind::InProgress, object.error().message}};
    }
    if (object->isEmpty() && checks->mayVanish.contains(id))
        co_return Finding();
    if (const Health absent{Health::Kind::Unknown, u"it is encrypted, and not in the cluster. Make it yourself."_s};
        checks->withheld.contains(id))
        co_return object->isEmpty() ? Finding{absent} : Finding();
    Health health = healthOf(*object, checks->rules, checks->access.cluster->client().serverTime());
    if (id.type == crdKind && health.kind == Health::Kind::Current) {
        if (!co_await isServed(checks->access, *object, stop))
            health = {Health::Kind::InProgress, u"it is not served yet"_s};
    }
    if (health.kind == Health::Kind::Failed && !checks->failsFast)
        health.kind = Health::Kind::InProgress;
    co_return Finding{health, *object};
}

Error pauseAt(const ObjectId &id, const Finding &finding, const Secrecy &secrecy)
{
    const QJsonObject status = secrecy.forDisplay(id.type, finding.object)[u"status"].toObject();
    QString text = u"The health check of %1 cannot be evaluated: %2"_s.arg(id.text(), finding.health.why);
    if (!finding.object.isEmpty())
        text += u"\nIts status now:\n"_s + Yaml::write(status).trimmed().left(4000);
    return {.kind = Error::Kind::Refused, .message = secrecy.forDisplay(text), .reason = unevaluable};
}

/// What has been found healthy is not asked about again.
Task<Progress> pollHealth(std::shared_ptr<HealthChecks> checks, StopToken stop)
{
    const QList<ObjectId> ids = checks->objects;
    const auto examineOne = [&](const ObjectId &id) { return examine(checks, id, stop); };
    const QList<Finding> findings = co_await forEach<Finding>(ids, examineOne);
    QMap<Health::Kind, QStringList> texts;
    std::optional<Error> pause;
    checks->objects.clear();
    for (qsizetype i = 0; i < ids.size(); ++i) {
        const Health &health = findings[i].health;
        if (health.kind == Health::Kind::Current || (health.kind == Health::Kind::Unknown && checks->passesOverUnknown))
            continue;
        checks->objects.append(ids[i]);
        texts[health.kind].append(u"%1 (%2)"_s.arg(ids[i].text(), checks->secrecy.forDisplay(health.why)));
        if (health.kind == Health::Kind::Unknown && !pause)
            pause = pauseAt(ids[i], findings[i], checks->secrecy);
    }
    if (texts.contains(Health::Kind::Failed))
        co_return failure(Error::Kind::Failed,
                          u"The health check failed early: %1."_s.arg(listed(texts[Health::Kind::Failed])));
    if (texts.contains(Health::Kind::InProgress))
        co_return Wait::Progress{false, u"Waiting for %1."_s.arg(listed(texts[Health::Kind::InProgress]))};
    co_return pause ? Progress(failure(*pause)) : Wait::Progress{true, {}};
}

Task<Progress> pollAbsence(Access access, QList<Step> deletions, StopToken stop)
{
    for (const Step &step : std::as_const(deletions)) {
        const Result<QJsonObject> object = co_await lookUp(access, step.target, {}, stop);
        if (!object)
            co_return Wait::Progress{false,
                                     u"Waiting for %1 to go. %2"_s.arg(step.target.text(), object.error().message)};
        if (Object(step.target.type, *object).uid == step.precondition.uid)
            co_return Wait::Progress{false, u"Waiting for %1 to go."_s.arg(step.target.text())};
    }
    co_return Wait::Progress{true, {}};
}

} // namespace

Wait untilHealthy(const HealthChecks &checks, Duration timeout)
{
    const auto poll = [left = std::make_shared<HealthChecks>(checks)](const StopToken &stop) {
        return pollHealth(left, stop);
    };
    return {subjectOf(checks.objects) + u" healthy"_s, timeout, {}, poll};
}

Wait untilGone(const Access &access, const QList<Step> &deletions, Duration timeout)
{
    const auto poll = [access, deletions](const StopToken &stop) { return pollAbsence(access, deletions, stop); };
    return {subjectOf(Plan{{Stage{deletions}}}.deletions()) + u" gone"_s, timeout, {}, poll};
}

} // namespace Pilothouse::Flux
