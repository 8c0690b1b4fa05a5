#include "controllers/kmssecrets/planning/redeploy.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {
namespace {

/// An annotation's name has at most 63 characters after its prefix.
constexpr qsizetype longestSecretName = 48;

Step restart(const Workload &workload, const QStringList &secrets, const QString &version)
{
    const QString reason = workload.hold.isEmpty() ? u"It restarts, to take up %1."_s : u"Its next pods take up %1."_s;
    Step step{Verb::Patch, workload.id, reason.arg(listed(secrets))};
    step.precondition.uid = workload.uid;
    const FieldPath own{u"metadata"_s, u"annotations"_s};
    const FieldPath pods = FieldPath{u"spec"_s, u"template"_s} + own;
    for (const auto &[path, markers] : {std::pair(own, workload.ownMarkers), {pods, workload.podMarkers}}) {
        setField(step.before, path, markers);
        setField(step.after, path, markers);
        for (const QString &secret : secrets)
            setField(step.after, path + FieldPath{markerFor(secret)}, version);
    }
    step.secrecy.fields = {own, pods};
    return step;
}

QString whyLeftBehind(const Workload &workload, bool usesSecret)
{
    if (workload.isCronJob)
        return u"until its next run"_s;
    if (!usesSecret)
        return u"a ConfigMap restarts nothing"_s;
    return workload.hasOptedIn ? u"a template's change restarts nothing"_s : u"it has not opted in"_s;
}

} // namespace

Redeploy Redeploy::plan(const KmsSecret &resource, const QString &version, const QSet<ObjectId> &changed,
                        const QList<WorkloadPtr> &consumers)
{
    Redeploy redeploy;
    for (const WorkloadPtr &workload : consumers) {
        QStringList secrets;
        for (const Target &target : resource.targets) {
            if (target.id.type == secretKind && workload->consumed.contains(target.id))
                secrets.append(target.id.name);
        }
        const bool follows = workload->hasOptedIn && !secrets.isEmpty();
        QStringList outdated = follows ? secrets : QStringList();
        outdated.removeIf([&](const QString &secret) {
            if (secret.size() > longestSecretName)
                redeploy.fault =
                    u"The name of Secret %1 is over %2 characters, too long to mark workloads with."_s.arg(secret).arg(
                        longestSecretName);
            return secret.size() > longestSecretName || workload->hasVersion(secret, version);
        });
        redeploy.followers += follows ? 1 : 0;
        if (!outdated.isEmpty()) {
            redeploy.steps.append(restart(*workload, outdated, version));
            if (workload->hold.isEmpty())
                redeploy.restarting.append(workload->title());
            else
                redeploy.leftBehind.append(u"%1 (%2)"_s.arg(workload->title(), workload->hold));
        } else if (workload->consumed.intersects(changed)) {
            redeploy.leftBehind.append(
                u"%1 (%2)"_s.arg(workload->title(), whyLeftBehind(*workload, !secrets.isEmpty())));
        } else if (follows && !workload->rollout.isEmpty()) {
            redeploy.rollouts.append(u"%1 (%2)"_s.arg(workload->title(), workload->rollout));
        }
    }
    return redeploy;
}

} // namespace Pilothouse::Kms
