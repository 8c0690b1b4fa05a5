#include "core/kube/kinds/consumer.h"

#include "core/objects/kinds.h"
#include "core/objects/podspec.h"

namespace Pilothouse {

QList<GroupKind> consumerKinds()
{
    return {podKind, deploymentKind, statefulSetKind, daemonSetKind, jobKind, cronJobKind};
}

bool isConsumable(const GroupKind &type)
{
    return QList{secretKind, configMapKind, persistentVolumeClaimKind, serviceAccountKind}.contains(type);
}

Consumer::Consumer(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    const QJsonValue spec = podSpecOf(type, json[u"spec"]);
    for (const PodReference &reference : referencesIn(spec, id.namespaceName))
        used.insert(reference.id);
    for (const QJsonValue container : containersIn(spec))
        containers.append(container[u"name"].toString());
}

} // namespace Pilothouse
