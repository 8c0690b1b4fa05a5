#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse {

std::optional<ObjectId> managerOf(const QJsonObject &object)
{
    const QJsonValue labels = object[u"metadata"][u"labels"];
    for (const GroupKind &type : {fluxReleaseKind, fluxKustomizationKind}) {
        if (const QString name = labels[QString(type.group + u"/name"_s)].toString(); !name.isEmpty())
            return ObjectId{type, labels[QString(type.group + u"/namespace"_s)].toString(), name};
    }
    return std::nullopt;
}

bool isClusterWide(const GroupKind &type)
{
    static const QRegularExpression names(
        uR"(\A(Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|FlowSchema)"
        uR"(|PriorityLevelConfiguration|Cluster\w+|\w+Class|(Mutating|Validating)(Webhook|Admission)\w+)\z)"_s);
    return type.kind.contains(names);
}

} // namespace Pilothouse
