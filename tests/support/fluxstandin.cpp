#include "tests/support/fluxstandin.h"

#include <QJsonArray>

using namespace Pilothouse;

namespace {

const QString succeeded = u"ReconciliationSucceeded"_s;

QJsonValue readyOf(const QJsonObject &object)
{
    for (const QJsonValue condition : object[u"status"][u"conditions"].toArray()) {
        if (condition[u"type"] == "Ready")
            return condition;
    }
    return {};
}

QString annotationOf(const QJsonObject &object, const QString &name)
{
    return object[u"metadata"][u"annotations"][name].toString();
}

} // namespace

FluxStandIn::FluxStandIn(const ContextConfig &config)
    : m_journal(QString())
    , m_session(config, m_journal, {})
{
    const QList<GroupKind> kinds{{"kustomize.toolkit.fluxcd.io", "Kustomization"},
                                 {"helm.toolkit.fluxcd.io", "HelmRelease"},
                                 {"source.toolkit.fluxcd.io", "GitRepository"},
                                 {"source.toolkit.fluxcd.io", "OCIRepository"},
                                 {"source.toolkit.fluxcd.io", "HelmRepository"}};
    for (const GroupKind &type : kinds)
        m_stores.insert(type.kind, m_session.cluster().watch<Raw>({type}));
    m_session.gate().setLocked(false);
    run(m_scope.token());
}

Task<> FluxStandIn::run(StopToken stop)
{
    Instant nextRenewal;
    while (co_await sleepFor(Clock::system(), 150ms, stop)) {
        if (!std::ranges::all_of(m_stores, [](const Store<Raw> &store) { return store.status().isLive(); }))
            continue;
        if (Clock::system().steady() >= nextRenewal) {
            if (!co_await renewLease(stop))
                continue;
            nextRenewal = Clock::system().steady() + 5s;
        }
        bool isIdle = true;
        for (const Store<Raw> &store : std::as_const(m_stores)) {
            for (const auto &object : store.all()) {
                Step step{Verb::Patch, object->id, {}};
                step.subresource = "status";
                step.precondition.resourceVersion = object->resourceVersion;
                step.before["status"] = object->json[u"status"].toObject();
                const QJsonObject status = co_await statusFor(*object, stop);
                step.after["status"] = status;
                if (step.before != step.after) {
                    isIdle = false;
                    co_await write(step, stop);
                }
            }
        }
        if (isIdle && !std::exchange(m_hasConverged, true))
            emit converged();
    }
}

Task<bool> FluxStandIn::renewLease(StopToken stop)
{
    Step step{Verb::Apply, {Lease::groupKind(), "flux-system", "kustomize-controller-leader-election"}, {}};
    step.force = true;
    step.after["spec"] = QJsonObject{{"holderIdentity", "flux-stand-in"},
                                     {"leaseDurationSeconds", 35},
                                     {"renewTime", microTimeText(Clock::system().now())}};
    co_return co_await write(step, stop);
}

Task<QJsonObject> FluxStandIn::statusFor(Raw object, StopToken stop)
{
    const QJsonObject json = object.json;
    QJsonObject status = json[u"status"].toObject();
    if (json[u"spec"][u"suspend"].toBool())
        co_return status;
    const QString request = annotationOf(json, "reconcile.fluxcd.io/requestedAt");
    const bool wasAsked = request != status.value("lastHandledReconcileAt").toString();
    if (!request.isEmpty())
        status["lastHandledReconcileAt"] = request;

    const QJsonValue before = readyOf(json);
    QJsonObject ready = before.toObject();
    const QString revision = sourceRevisionOf(object);
    const bool wasWaiting = before[u"reason"] == "DependencyNotReady" || before[u"reason"] == "ArtifactFailed";
    if (status.value("lastAttemptedRevision") == revision)
        m_attemptedRevisions.insert(object.uid, revision);
    const bool isDue = wasAsked || wasWaiting || before[u"observedGeneration"] != object.generation
                       || m_attemptedRevisions.value(object.uid) != revision;
    if (object.id.type.kind == "Kustomization" && isDue) {
        Verdict verdict = unmetPrerequisite(object).value_or(Verdict());
        if (verdict.reason.isEmpty()) {
            verdict = co_await build(object, stop);
            status["lastAttemptedRevision"] = revision;
        }
        if (verdict.reason == succeeded)
            status["lastAppliedRevision"] = revision;
        ready["type"] = "Ready";
        ready["status"] = verdict.reason == succeeded ? "True" : "False";
        ready["reason"] = verdict.reason;
        ready["message"] = verdict.message;
        if (ready.value("status") != before[u"status"])
            ready["lastTransitionTime"] = timeText(Clock::system().now());
    }
    if (ready.isEmpty())
        co_return status;
    ready["observedGeneration"] = object.generation;
    if (ready != before)
        status["conditions"] = QJsonArray{ready};
    if (ready.value("status") == "True")
        status["observedGeneration"] = object.generation;
    co_return status;
}

Task<FluxStandIn::Verdict> FluxStandIn::build(Raw object, StopToken stop)
{
    const QJsonObject json = object.json;
    for (const QJsonValue entry : json[u"spec"][u"postBuild"][u"substituteFrom"].toArray()) {
        const ObjectId id{{{}, entry[u"kind"].toString()}, object.id.namespaceName, entry[u"name"].toString()};
        const auto found = co_await m_session.cluster().fetch(id, stop);
        if (!found && !entry[u"optional"].toBool()) {
            co_return Verdict{"BuildFailed", u"post build failed for '%1': substitute from '%2/%3' error: %4"_s.arg(
                                                 object.id.name, id.type.kind, id.name, found.error().message)};
        }
    }
    if (const QString failure = annotationOf(json, "flux-stand-in/fail"); !failure.isEmpty())
        co_return Verdict{"BuildFailed", failure};
    const QString passingFailure = annotationOf(json, "flux-stand-in/fail-until-asked");
    if (!passingFailure.isEmpty() && annotationOf(json, "reconcile.fluxcd.io/requestedAt").isEmpty())
        co_return Verdict{"HealthCheckFailed", passingFailure};
    co_return Verdict{succeeded, "Applied revision: " + sourceRevisionOf(object)};
}

std::optional<FluxStandIn::Verdict> FluxStandIn::unmetPrerequisite(const Raw &object) const
{
    const QJsonValue spec = object.json[u"spec"];
    const QString revision = sourceRevisionOf(object);
    if (revision.isEmpty())
        return Verdict{"ArtifactFailed", "Source artifact not found, retrying in 30s"};
    for (const QJsonValue entry : spec[u"dependsOn"].toArray()) {
        const QString name = entry[u"namespace"].toString(object.id.namespaceName) + '/' + entry[u"name"].toString();
        const auto unmet = [&name](const QString &how) {
            return Verdict{"DependencyNotReady", u"dependency '%1' %2"_s.arg(name, how)};
        };
        const auto dependency = find("Kustomization", entry, object);
        if (!dependency)
            return unmet("not found");
        const QJsonValue status = dependency->json[u"status"];
        if (status[u"observedGeneration"] != dependency->generation || readyOf(dependency->json)[u"status"] != "True")
            return unmet("is not ready");
        if (dependency->json[u"spec"][u"sourceRef"] == spec[u"sourceRef"] && status[u"lastAppliedRevision"] != revision)
            return unmet("revision is not up to date");
    }
    return std::nullopt;
}

QString FluxStandIn::sourceRevisionOf(const Raw &object) const
{
    const QJsonValue reference = object.json[u"spec"][u"sourceRef"];
    const auto source = find(reference[u"kind"].toString(), reference, object);
    return source ? source->json[u"status"][u"artifact"][u"revision"].toString() : QString();
}

std::shared_ptr<const FluxStandIn::Raw> FluxStandIn::find(const QString &kind, const QJsonValue &reference,
                                                          const Raw &from) const
{
    const QString path = reference[u"namespace"].toString(from.id.namespaceName) + '/' + reference[u"name"].toString();
    for (const auto &object : m_stores.value(kind).all()) {
        if (object->id.path() == path)
            return object;
    }
    return nullptr;
}

Task<bool> FluxStandIn::write(Step step, StopToken stop)
{
    step.fieldManager = "flux-stand-in";
    const WriteOrigin unjournalled{"flux-stand-in", WriteOrigin::Trigger::Heartbeat};
    co_return (co_await m_session.gate().write(step, unjournalled, stop)).has_value();
}
