#include "core/health/finding.h"

#include "core/base/text.h"
#include "core/health/rules.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

/// A ReplicaSet stands for its Deployment too, whose name it extends by a hash.
QList<ObjectId> ownersOf(const ObjectId &id, const QJsonValue &metadata)
{
    QList<ObjectId> owners;
    for (const QJsonValue owner : metadata[u"ownerReferences"].toArray()) {
        const GroupKind type = typeOf(owner);
        const QString name = owner[u"name"].toString();
        owners.append({type, isClusterWide(type) ? QString() : id.namespaceName, name});
        if (type == replicaSetKind)
            owners.append({deploymentKind, id.namespaceName, name.section(u'-', 0, -2)});
    }
    return owners;
}

Rules::Rule ruleFor(const GroupKind &type)
{
    using namespace Rules;
    static const QHash<GroupKind, Rule> rules{
        {podKind, checkPod},
        {deploymentKind, checkWorkload},
        {statefulSetKind, checkWorkload},
        {daemonSetKind, checkWorkload},
        {replicaSetKind, checkWorkload},
        {jobKind, checkJob},
        {nodeKind, checkNode},
        {namespaceKind, checkNamespace},
        {persistentVolumeClaimKind, checkClaim},
        {serviceKind, checkService},
        {apiServiceKind, checkApiService},
        {validatingWebhooksKind, checkWebhooks},
        {mutatingWebhooksKind, checkWebhooks},
        {externalSecretKind, checkExternalSecret},
        {{externalSecretKind.group, u"SecretStore"_s}, checkSecretStore},
        {{externalSecretKind.group, u"ClusterSecretStore"_s}, checkSecretStore},
        {certificateKind, checkCertificate},
        {{certificateKind.group, u"Issuer"_s}, checkIssuer},
        {{certificateKind.group, u"ClusterIssuer"_s}, checkIssuer},
    };
    return rules.value(type, checkConditions);
}

} // namespace

Finding::Finding(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , owners(ownersOf(id, json[u"metadata"]))
    , manager(managerOf(json))
{
    const QJsonValue annotations = json[u"metadata"][u"annotations"];
    if (const QString release = annotations[u"meta.helm.sh/release-name"].toString(); !release.isEmpty())
        helmRelease = annotations[u"meta.helm.sh/release-namespace"].toString() + u'/' + release;

    const Rules::Subject subject(json);
    ruleFor(type)(subject, *this);
    if (deleting && type != namespaceKind)
        Rules::checkDeletion(subject, *this);
    if (trouble.isEmpty())
        return;

    // A message may quote a password from the spec.
    Secrecy secrecy;
    secrecy.values.add(secrecy.hiddenIn(type, {{u"spec"_s, subject.spec}}));
    trouble = secrecy.forDisplay(trouble);
    suspects += suspectsNamedIn(trouble, id.namespaceName);
}

void Finding::addEvent(const QString &reason, const QString &message)
{
    const QString words = Rules::asSentence(oneLine(forDisplay(message), 400));
    if (reason == u"FailedCreate") {
        Rules::noteRefusedPods(words, *this);
    } else if (reason == u"Unhealthy") {
        trouble = u"It fails a probe. "_s + words;
    } else {
        trouble += u' ' + words;
    }
    grace = {};
    suspects += suspectsNamedIn(words, id.namespaceName);
}

QList<Suspect> suspectsNamedIn(const QString &message, const QString &namespaceName)
{
    static const QRegularExpression quota(uR"((exceeded|failed) quota: ([\w.-]+)[,:] (.*?)\.?\z)"_s);
    static const QRegularExpression policy(uR"(ValidatingAdmissionPolicy '([^']+)'.*? denied request: (.*?)\.?\z)"_s);
    static const QRegularExpression webhook(
        uR"re(failed calling webhook \\?"([^"\\]+)\\?".*?https://([\w-]+)\.([\w-]+)\.svc)re"_s);
    static const QRegularExpression api(
        uR"(([a-z0-9.-]+)/(v\w+): (?:the server is currently unable|stale GroupVersion))"_s);

    QList<Suspect> suspects;
    if (const QRegularExpressionMatch match = quota.match(message); match.hasMatch()) {
        const QString blame =
            match.captured(1) == u"exceeded" ? u"The quota has no room left: %1."_s : u"The quota refuses pods: %1."_s;
        suspects.append({.id = {{{}, u"ResourceQuota"_s}, namespaceName, match.captured(2)},
                         .blame = blame.arg(match.captured(3))});
    }
    if (const QRegularExpressionMatch match = policy.match(message); match.hasMatch()) {
        suspects.append({.id = {{validatingWebhooksKind.group, u"ValidatingAdmissionPolicy"_s}, {}, match.captured(1)},
                         .blame = u"The admission policy denies the request: %1."_s.arg(match.captured(2))});
    }
    for (const QRegularExpressionMatch &match : webhook.globalMatch(message))
        suspects.append(Rules::serviceOfWebhook(match.captured(1), match.captured(3), match.captured(2)));
    for (const QRegularExpressionMatch &match : api.globalMatch(message))
        suspects.append(Suspect{{apiServiceKind, {}, match.captured(2) + u'.' + match.captured(1)}});
    return suspects;
}

} // namespace Pilothouse
