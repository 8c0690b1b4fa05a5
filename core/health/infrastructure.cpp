#include "core/health/rules.h"

#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Rules {

void checkNode(const Subject &subject, Finding &finding)
{
    const Condition ready = subject.condition(u"Ready"_s);
    if (ready.type.isEmpty() || ready.status == Condition::Status::True)
        return;
    blameOn(ready, u"The node is not ready"_s, finding);
    // One that is joining says False for a moment. One that has gone silent is Unknown.
    const bool isJoining = ready.status == Condition::Status::False && ready.lastTransition >= finding.created
                           && ready.lastTransition < finding.created + 1min;
    finding.grace = isJoining ? 1min : 0min;
    finding.likeness = u"node "_s + ready.reason;
    finding.next = NextStep::with(u"Look at the machine and its kubelet. If it will not come back, drain it."_s,
                                  u"describe"_s, finding.id);
}

void checkNamespace(const Subject &subject, Finding &finding)
{
    if (!finding.deleting)
        return;
    static const QRegularExpression remaining(uR"(([a-z0-9.-]+) has \d+ resource instances)"_s);
    for (const QRegularExpressionMatch &match :
         remaining.globalMatch(subject.condition(u"NamespaceContentRemaining"_s).message))
        finding.remainingResources.append(match.captured(1));
    for (const QString &type : {u"NamespaceDeletionDiscoveryFailure"_s, u"NamespaceFinalizersRemaining"_s}) {
        if (subject.is(type) && finding.trouble.isEmpty())
            blameOn(subject.condition(type), u"Its deletion is held"_s, finding);
    }
    finding.since = timeFromJson(subject.metadata[u"deletionTimestamp"]);
    finding.grace = 1min;
    if (finding.trouble.isEmpty())
        checkDeletion(subject, finding);
}

void checkClaim(const Subject &subject, Finding &finding)
{
    const QString phase = subject.status[u"phase"].toString();
    if (phase == u"Bound")
        return;
    const QString storageClass = subject.spec[u"storageClassName"].toString();
    if (phase == u"Lost")
        finding.trouble = u"The claim has lost its volume."_s;
    else if (storageClass.isEmpty())
        finding.trouble = u"The claim is pending: it has no volume, and no StorageClass to make one."_s;
    else
        finding.trouble = u"The claim is pending: the StorageClass %1 has given it no volume."_s.arg(storageClass);
    finding.since = finding.created;
    finding.needsEvents = true;
    finding.likeness = u"claim %1 %2"_s.arg(phase, storageClass);
    finding.next = NextStep::with(u"Check that its StorageClass exists, and that the provisioner runs."_s, u"get"_s,
                                  {{u"storage.k8s.io"_s, u"StorageClass"_s}, {}, {}});
}

void checkService(const Subject &subject, Finding &finding)
{
    const QJsonObject labels = subject.spec[u"selector"].toObject();
    for (auto label = labels.begin(); label != labels.end(); ++label)
        finding.selector.insert(label.key(), label->toString());
    finding.needsEndpoints = subject.spec[u"type"] != "ExternalName"_L1;
    finding.next =
        NextStep::with(u"Bring back the workload behind it. If that is gone for good, remove what calls it."_s,
                       u"describe"_s, finding.id);
}

void checkApiService(const Subject &subject, Finding &finding)
{
    if (!subject.isNot(u"Available"_s))
        return;
    blameOn(subject.condition(u"Available"_s), u"The aggregated API is not available"_s, finding);
    const QJsonValue service = subject.spec[u"service"];
    if (service.isObject()) {
        finding.suspects.append({.id = {serviceKind, service[u"namespace"].toString(), service[u"name"].toString()},
                                 .absence = Suspect::Absence::Fatal,
                                 .role = u"The aggregated API %1 has no endpoints."_s.arg(finding.id.name)});
    }
}

Suspect serviceOfWebhook(const QString &webhook, const QString &namespaceName, const QString &name)
{
    return {.id = {serviceKind, namespaceName, name},
            .absence = Suspect::Absence::Fatal,
            .role = u"The webhook %1 has no endpoints."_s.arg(webhook)};
}

void checkWebhooks(const Subject &subject, Finding &finding)
{
    for (const QJsonValue webhook : subject.whole[u"webhooks"].toArray()) {
        const QJsonValue service = webhook[u"clientConfig"][u"service"];
        if (service.isObject() && webhook[u"failurePolicy"] != "Ignore"_L1)
            finding.suspects.append(serviceOfWebhook(webhook[u"name"].toString(), service[u"namespace"].toString(),
                                                     service[u"name"].toString()));
    }
    finding.troubleIfHeld = u"Its webhook cannot be called, so the API server refuses all that it covers."_s;
}

} // namespace Pilothouse::Rules
