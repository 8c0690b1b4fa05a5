#include "core/health/rules.h"

#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Rules {

void noteRefusedPods(const QString &refusal, Finding &finding)
{
    // Each attempt has a new name in it.
    static const QRegularExpression preamble(uR"re(\A.*?pods? "[^"]*" is forbidden: |\AError creating: )re"_s);
    static const QRegularExpression admission(uR"re(violates PodSecurity "[^"]*"|admission webhook "[^"]*")re"_s);
    const QString reason = QString(refusal).remove(preamble);
    QString lead = u"The API server refuses its pods"_s;
    if (reason.contains(u"quota: "))
        lead = u"A quota stops its pods"_s;
    else if (reason.contains(u"denied") || reason.contains(u"violates"))
        lead = u"An admission policy stops its pods"_s;
    finding.trouble = asSentence(lead + u": "_s + reason);
    finding.likeness = admission.match(reason).captured();
    finding.isSymptom = false;
    finding.needsEvents = false;
    finding.grace = {};
    finding.next = NextStep::with(u"Change its pod template to what is asked for, or have it exempted."_s,
                                  u"describe"_s, finding.id);
}

void checkWorkload(const Subject &subject, Finding &finding)
{
    const bool isDaemonSet = finding.id.type == daemonSetKind;
    const int wanted =
        isDaemonSet ? subject.status[u"desiredNumberScheduled"].toInt() : subject.spec[u"replicas"].toInt(1);
    const int ready = subject.status[isDaemonSet ? u"numberReady" : u"readyReplicas"].toInt();
    const Condition progress = subject.condition(u"Progressing"_s);
    finding.isOutage = wanted > 0 && ready == 0;
    finding.troubleIfHeld = u"Some of its pods are not ready."_s;

    if (subject.is(u"ReplicaFailure"_s)) {
        const Condition failure = subject.condition(u"ReplicaFailure"_s);
        noteRefusedPods(failure.message, finding);
        finding.since = failure.lastTransition;
    } else if (ready < wanted) {
        finding.trouble = finding.isOutage ? u"It is down: 0 of %1 pods are ready."_s.arg(wanted)
                                           : u"Only %1 of %2 pods are ready."_s.arg(ready).arg(wanted);
        finding.isSymptom = true;
        // Only a ReplicaSet puts a refusal into its status.
        finding.needsEvents = finding.id.type == statefulSetKind || isDaemonSet;
        const bool isNew = subject.status[u"replicas"].toInt() == 0 && !isDaemonSet;
        finding.since = subject.isNot(u"Available"_s) ? subject.condition(u"Available"_s).lastTransition
                                                      : (isNew ? finding.created : QDateTime());
        finding.grace = isNew || !finding.isOutage ? 20s : 0s;
    } else if (progress.reason == u"ProgressDeadlineExceeded") {
        blameOn(progress, u"Its rollout is stuck"_s, finding);
    }
}

void checkJob(const Subject &subject, Finding &finding)
{
    if (subject.is(u"Complete"_s) || subject.spec[u"suspend"].toBool())
        return;
    const QString hook = subject.metadata[u"annotations"][u"helm.sh/hook"].toString();
    const QString name = hook.isEmpty() ? u"The Job"_s : u"The %1 hook"_s.arg(hook);
    finding.next = NextStep::with(u"Its pod's last lines should say why. Mend that, and have it run again."_s,
                                  u"logs"_s, finding.id);
    if (subject.is(u"Failed"_s)) {
        blameOn(subject.condition(u"Failed"_s), name + u" has failed"_s, finding);
    } else {
        finding.trouble = name + u" has not finished."_s;
        finding.needsEvents = true;
    }
}

} // namespace Pilothouse::Rules
