#include "controllers/kustomizations/objects/fluxobject.h"

#include "controllers/kustomizations/objects/inventory.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include "controllers/kustomizations/objects/moments.h"
#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

ObjectId referenced(const GroupKind &type, const QJsonValue &reference, const ObjectId &from)
{
    const QString namespaceName = reference[u"namespace"].toString();
    return {type, namespaceName.isEmpty() ? from.namespaceName : sharedString(namespaceName),
            reference[u"name"].toString()};
}

std::optional<ObjectId> sourceOf(const QJsonValue &spec, const ObjectId &id)
{
    if (spec[u"imageRepositoryRef"].isObject())
        return referenced({imageGroup, u"ImageRepository"_s}, spec[u"imageRepositoryRef"], id);
    for (const QJsonValue &reference : {spec[u"sourceRef"], spec[u"chartRef"], spec[u"chart"][u"spec"][u"sourceRef"]}) {
        // An ExternalArtifact's sourceRef names whatever made it, which is no Flux source.
        if (const GroupKind type{sourceGroup, reference[u"kind"].toString()}; fluxKinds().contains(type))
            return referenced(type, reference, id);
    }
    return std::nullopt;
}

std::optional<ObjectId> parentOf(const QJsonValue &labels, const ObjectId &id)
{
    const QString setPrefix = u"resourceset.%1/"_s.arg(resourceSetKind.group);
    if (const QString set = labels[QString(setPrefix + u"name"_s)].toString(); !set.isEmpty())
        return ObjectId{resourceSetKind, labels[QString(setPrefix + u"namespace"_s)].toString(), set};
    const ObjectId owner{kustomizationKind, labels[u"kustomize.toolkit.fluxcd.io/namespace"].toString(),
                         labels[u"kustomize.toolkit.fluxcd.io/name"].toString()};
    // The bootstrap Kustomization applies itself.
    return owner.name.isEmpty() || owner == id ? std::nullopt : std::optional(owner);
}

QString locationOf(const QJsonValue &spec)
{
    if (const QString url = spec[u"url"].toString(spec[u"image"].toString()); !url.isEmpty())
        return forDisplay(url);
    return spec[u"path"].toString(
        spec[u"chart"][u"spec"][u"chart"].toString(spec[u"chart"].toString(spec[u"bucketName"].toString())));
}

QList<ObjectId> secretInputsOf(const QJsonValue &spec, const ObjectId &id)
{
    QList<ObjectId> secrets;
    for (const QJsonValue &list : {spec[u"postBuild"][u"substituteFrom"], spec[u"valuesFrom"]}) {
        for (const QJsonValue entry : list.toArray()) {
            if (entry[u"kind"] == "Secret"_L1)
                secrets.append({secretKind, id.namespaceName, entry[u"name"].toString()});
        }
    }
    return secrets;
}

/// Each kind has one of these.
QString revisionIn(const QJsonValue &status)
{
    for (const QJsonValue &revision :
         {status[u"artifact"][u"revision"], status[u"lastAppliedRevision"], status[u"history"][0][u"chartVersion"],
          status[u"latestRef"][u"tag"], status[u"lastPushCommit"]}) {
        if (revision.isString())
            return revision.toString();
    }
    return {};
}

QString lastOutcomeOf(const QJsonValue &status)
{
    const QJsonValue latest = status[u"history"][0];
    const QJsonValue revision = latest[u"metadata"][u"revision"];
    const bool isOfThisRevision = revision.isUndefined() || revision == status[u"lastAttemptedRevision"];
    return isOfThisRevision ? latest[u"lastReconciledStatus"].toString() : QString();
}

} // namespace

QList<GroupKind> sourceKinds()
{
    return {gitRepositoryKind,    ociRepositoryKind,  {sourceGroup, u"Bucket"_s},
            externalArtifactKind, helmRepositoryKind, helmChartKind};
}

QList<GroupKind> imageKinds()
{
    return {
        {imageGroup, u"ImageRepository"_s}, {imageGroup, u"ImagePolicy"_s}, {imageGroup, u"ImageUpdateAutomation"_s}};
}

QList<GroupKind> fluxKinds()
{
    static const QList<GroupKind> kinds = QList{kustomizationKind, helmReleaseKind} + sourceKinds() + imageKinds()
                                          + QList{resourceSetKind, inputProviderKind};
    return kinds;
}

QString controllerOf(const GroupKind &type)
{
    if (type.group == resourceSetKind.group)
        return u"flux-operator"_s;
    if (type.group == imageGroup)
        return type.kind == u"ImageUpdateAutomation" ? u"image-automation-controller"_s
                                                     : u"image-reflector-controller"_s;
    return type.group.section(u'.', 0, 0) + u"-controller"_s;
}

FluxObject::FluxObject(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    const QJsonValue spec = json[u"spec"];
    const QJsonValue metadata = json[u"metadata"];
    const bool isOperators = type.group == resourceSetKind.group;
    suspended = isOperators ? metadata[u"annotations"][operatorReconcileAnnotation] == "disabled"_L1
                            : spec[u"suspend"].toBool();
    othersFinalizers = metadata[u"finalizers"].toVariant().toStringList();
    othersFinalizers.removeIf([](const QString &name) { return name.contains(u"fluxcd."); });
    source = sourceOf(spec, id);
    parent = parentOf(json[u"metadata"][u"labels"], id);
    for (const QJsonValue entry : spec[u"dependsOn"].toArray()) {
        // A ResourceSet may depend on any kind.
        if (const GroupKind needed = isOperators ? typeOf(entry) : type; fluxKinds().contains(needed))
            dependsOn.append({referenced(needed, entry, id), entry[u"readyExpr"].toString()});
    }
    for (const QJsonValue entry : spec[u"postBuild"][u"substituteFrom"].toArray())
        substituteFrom.append({referenced({{}, entry[u"kind"].toString()}, entry, id), entry[u"optional"].toBool()});
    secretInputs = secretInputsOf(spec, id);
    location = locationOf(spec);
    interval = spec[u"interval"].toString();
    isStatic = type.kind == u"HelmRepository" && spec[u"type"] == "oci"_L1;

    const QJsonValue status = json[u"status"];
    for (const QJsonValue entry : status[u"conditions"].toArray())
        conditions.append(Condition::fromJson(entry[u"type"].toString(), entry.toObject()));
    if (!conditions.isEmpty() && ready().status != Condition::Status::True) {
        // A message may quote a password or a patch from the spec.
        Secrecy secrecy;
        secrecy.values.add(secrecy.hiddenIn(type, {{u"spec"_s, spec}}));
        for (Condition &condition : conditions)
            condition.message = secrecy.forDisplay(condition.message);
    }
    lastOutcome = lastOutcomeOf(status);
    observedGeneration = isOperators ? ready().observedGeneration : status[u"observedGeneration"].toInteger();
    revision = revisionIn(status);
    if (const QString chart = status[u"helmChart"].toString(); !chart.isEmpty())
        helmChart = {helmChartKind, chart.section(u'/', 0, 0), chart.section(u'/', 1)};
    attemptedRevision = status[u"lastAttemptedRevision"].toString();
    requestedAt = json[u"metadata"][u"annotations"][requestAnnotation].toString();
    handledRequest = status[u"lastHandledReconcileAt"].toString();
    isRemote = spec[u"kubeConfig"].isObject();
    for (const ObjectId &applied : isRemote ? QList<ObjectId>() : inventoryOf(json).value_or(Inventory()).keys())
        inventory.append({applied});
    moments = momentsIn(status, *this);
}

Condition FluxObject::ready() const
{
    return findCondition(conditions, u"Ready"_s);
}

std::optional<Condition> FluxObject::lastFailure() const
{
    using Status = Condition::Status;
    const Condition summary = ready();
    if (summary.status == Status::True)
        return std::nullopt;
    const bool isRemediated = summary.reason.startsWith(u"Rollback") || summary.reason.startsWith(u"Uninstall");
    if (summary.status == Status::False && !isRemediated)
        return summary;
    for (const QString &type : {u"Released"_s, u"TestSuccess"_s, u"Healthy"_s}) {
        const Condition detail = findCondition(conditions, type);
        // A new spec is a new attempt, and not the old one again.
        const bool isCurrent =
            isRemediated || detail.observedGeneration == 0 || detail.observedGeneration >= generation;
        if (detail.status == Status::False && isCurrent)
            return detail;
    }
    if (summary.status == Status::False)
        return summary;
    const bool isRetrying = findCondition(conditions, u"Reconciling"_s).reason == u"ProgressingWithRetry";
    if (!lastOutcome.endsWith(u"Failed") && !isRetrying)
        return std::nullopt;
    const QString message =
        lastOutcome == u"HealthCheckFailed" ? u"Its health check failed"_s : u"Its last pass failed"_s;
    return Condition{summary.type, Status::False, lastOutcome, message};
}

bool FluxObject::hasUsedUpRetries() const
{
    const Condition stalled = findCondition(conditions, u"Stalled"_s);
    const bool isForGood = stalled.reason == u"RetriesExceeded" || stalled.reason == u"MissingRollbackTarget";
    return id.type == helmReleaseKind && stalled.status == Condition::Status::True && isForGood;
}

bool FluxObject::isReadyNow() const
{
    // An ExternalArtifact has no status.observedGeneration.
    const bool isCurrent = observedGeneration == generation || id.type == externalArtifactKind;
    return isStatic || (isCurrent && ready().status == Condition::Status::True);
}

QString shortRevision(const QString &revision)
{
    static const QRegularExpression digest(uR"(sha(?:1|256):([0-9a-f]{7})[0-9a-f]{33,57})"_s);
    return revision.contains(u"sha") ? QString(revision).replace(digest, uR"(\1)"_s) : revision;
}

} // namespace Pilothouse::Flux
