#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse {

std::optional<ObjectId> managerOf(const QJsonObject &object)
{
    static const QList<GroupKind> managers{{u"helm.toolkit.fluxcd.io"_s, u"HelmRelease"_s},
                                           {u"kustomize.toolkit.fluxcd.io"_s, u"Kustomization"_s}};
    const QJsonValue labels = object[u"metadata"][u"labels"];
    for (const GroupKind &type : managers) {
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
