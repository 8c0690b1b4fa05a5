#include "core/health/rules.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/objects/podspec.h"

#include <QRegularExpression>

namespace Pilothouse::Rules {
namespace {

constexpr Duration timeToStart = 2min;

QString reasonIn(const QJsonValue &state)
{
    const QString message = oneLine(state[u"message"].toString(), 400);
    return message.isEmpty() ? state[u"reason"].toString() : u"%1 (%2)"_s.arg(state[u"reason"].toString(), message);
}

class PodCheck
{
public:
    PodCheck(const Subject &pod, Finding &finding)
        : m_pod(pod)
        , m_finding(finding)
    {
    }

    void run()
    {
        m_finding.since = m_pod.condition(u"Ready"_s).lastTransition;
        if (m_pod.status[u"reason"].isString()) {
            note(u"ended"_s, u"It is not running: %1."_s.arg(reasonIn(m_pod.status)));
            return;
        }
        if (m_pod.isNot(u"PodScheduled"_s)) {
            noteUnscheduled();
            return;
        }
        for (const QString &list : {u"initContainerStatuses"_s, u"containerStatuses"_s}) {
            for (const QJsonValue container : m_pod.status[list].toArray()) {
                if (noteContainer(container))
                    return;
            }
        }
        noteUnready();
    }

private:
    /// The pods of one workload that fail in one \a manner are one incident.
    void note(const QString &manner, const QString &trouble)
    {
        const ObjectId owner = m_finding.owners.isEmpty() ? m_finding.id : m_finding.owners.last();
        m_finding.trouble = trouble;
        m_finding.likeness = owner.text() + u' ' + manner;
    }

    void noteUnscheduled()
    {
        const Condition scheduled = m_pod.condition(u"PodScheduled"_s);
        blameOn(scheduled, u"It cannot be scheduled"_s, m_finding);
        m_finding.likeness = m_finding.trouble;
        m_finding.next =
            NextStep::with(u"Lower its requests, loosen its placement rules, or add a node that suits it."_s,
                           u"describe"_s, {nodeKind, {}, {}});
        if (scheduled.message.contains(u"volume", Qt::CaseInsensitive))
            suspectWhatItMounts({persistentVolumeClaimKind});
    }

    /// False if that container is not the trouble.
    bool noteContainer(const QJsonValue &container)
    {
        const QJsonValue state = container[u"state"];
        const QJsonValue last = container[u"lastState"][u"terminated"];
        const bool isBetweenCrashes =
            !container[u"ready"].toBool() && container[u"restartCount"].toInt() > 2 && last[u"exitCode"].toInt() != 0;
        if (state[u"terminated"][u"exitCode"].toInt() != 0)
            noteEnding(container, state[u"terminated"], false);
        else if (state[u"waiting"][u"reason"] == "CrashLoopBackOff"_L1
                 || (state[u"running"].isObject() && isBetweenCrashes))
            noteEnding(container, last, true);
        else if (state[u"waiting"].isObject())
            noteWaiting(container, state[u"waiting"]);
        return !m_finding.trouble.isEmpty();
    }

    void noteEnding(const QJsonValue &container, const QJsonValue &ending, bool isPrevious)
    {
        const QString name = container[u"name"].toString();
        m_finding.log = {m_finding.id, name, isPrevious};
        if (ending[u"reason"] == "OOMKilled"_L1) {
            const QString limit = specOf(name)[u"resources"][u"limits"][u"memory"].toString();
            note(u"memory"_s, u"Container %1 is killed for using too much memory (OOMKilled)%2."_s.arg(
                                  name, limit.isEmpty() ? QString() : u": its limit is "_s + limit));
            m_finding.next = NextStep::with(u"Raise its memory limit, or roll back the change that made it grow."_s,
                                            u"describe"_s, m_finding.id);
            return;
        }
        QString trouble = isPrevious ? u"Container %1 keeps crashing (CrashLoopBackOff)."_s.arg(name)
                                     : u"Container %1 has crashed."_s.arg(name);
        if (ending.isObject())
            trouble += u" It ended with status %1."_s.arg(ending[u"exitCode"].toInt());
        note(u"crash"_s, trouble);
        QStringList flags{u"--container="_s + name};
        if (isPrevious)
            flags << u"--previous"_s;
        m_finding.next = NextStep::with(u"Its last lines should say why. If a change brought this, roll that back."_s,
                                        u"logs"_s, m_finding.id, flags);
        // Kubelet kills one that fails its liveness probe, and that looks like any crash.
        m_finding.needsEvents = specOf(name)[u"livenessProbe"].isObject() && ending[u"exitCode"].toInt() > 128;
    }

    void noteWaiting(const QJsonValue &container, const QJsonValue &waiting)
    {
        const QString reason = waiting[u"reason"].toString();
        note(reason, u"Container %1 is waiting: %2."_s.arg(container[u"name"].toString(), reasonIn(waiting)));
        if (reason.contains(u"Image")) {
            m_finding.likeness = u"image "_s + container[u"image"].toString();
            m_finding.next =
                NextStep::with(u"Check that the image exists with that tag, and that the pod may pull it."_s,
                               u"describe"_s, m_finding.id);
        } else if (reason == u"CreateContainerConfigError") {
            suspectWhatItNeeds(&PodReference::isInEnvironment);
        } else if (reason == u"ContainerCreating" || reason == u"PodInitializing") {
            // Kubelet mounts volumes first, and gives one that it cannot fill no reason of its own.
            suspectWhatItMounts({secretKind, configMapKind, persistentVolumeClaimKind});
            allowToStart();
        }
    }

    void noteUnready()
    {
        const bool isRunning = m_pod.status[u"phase"] == "Running"_L1;
        note(u"unready"_s, isRunning ? u"It runs, but is not ready: it does not pass its readiness probe."_s
                                     : u"It has not started."_s);
        m_finding.next = NextStep::with(u"See why it does not answer its probe, or correct the probe."_s, u"describe"_s,
                                        m_finding.id);
        allowToStart();
    }

    void allowToStart()
    {
        m_finding.needsEvents = true;
        m_finding.grace = timeToStart;
        if (!m_finding.since.isValid() && m_pod.status[u"phase"] != "Running"_L1)
            m_finding.since = m_finding.created;
    }

    void suspectWhatItMounts(const QList<GroupKind> &types)
    {
        suspectWhatItNeeds([&types](const PodReference &reference) {
            return reference.isVolume && types.contains(reference.id.type);
        });
    }

    void suspectWhatItNeeds(const std::function<bool(const PodReference &)> &isAwaited)
    {
        static const QRegularExpression lackedKey(uR"(couldn't find key (\S+) in (\w+) ([^\s)]+))"_s);
        const QRegularExpressionMatch lack = lackedKey.match(m_finding.trouble);
        for (const PodReference &reference : referencesIn(m_pod.spec, m_finding.id.namespaceName)) {
            const ObjectId &id = reference.id;
            if (reference.isOptional || !isAwaited(reference))
                continue;
            const bool isReported =
                m_finding.trouble.contains(u"%1 \"%2\" not found"_s.arg(id.type.kind.toLower(), id.name));
            Suspect &suspect = m_finding.suspects.emplaceBack(
                id, Link::Kind::Uses, isReported ? Suspect::Absence::Reported : Suspect::Absence::Fatal);
            if (lack.captured(2) == id.type.kind && lack.captured(3) == id.path())
                suspect.blame = u"%1 %2 has no key %3."_s.arg(id.type.kind, id.path(), lack.captured(1));
        }
    }

    [[nodiscard]] QJsonValue specOf(const QString &name) const
    {
        for (const QJsonValue container : containersIn(m_pod.spec)) {
            if (container[u"name"] == name)
                return container;
        }
        return {};
    }

    const Subject &m_pod;
    Finding &m_finding;
};

} // namespace

void checkPod(const Subject &subject, Finding &finding)
{
    if (const QString node = subject.spec[u"nodeName"].toString(); !node.isEmpty())
        finding.suspects.append(Suspect{{nodeKind, {}, node}});
    finding.isOver = subject.status[u"phase"] == "Failed"_L1 || subject.status[u"phase"] == "Succeeded"_L1;
    if (subject.status[u"phase"] != "Succeeded"_L1 && !subject.is(u"Ready"_s))
        PodCheck(subject, finding).run();
}

} // namespace Pilothouse::Rules
