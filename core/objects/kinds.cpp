#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse {

bool isClusterWide(const GroupKind &type)
{
    static const QRegularExpression names(
        uR"(\A(Namespace|Node|PersistentVolume|CustomResourceDefinition|APIService|CSIDriver|FlowSchema)"
        uR"(|PriorityLevelConfiguration|Cluster\w+|\w+Class|(Mutating|Validating)(Webhook|Admission)\w+)\z)"_s);
    return type.kind.contains(names);
}

} // namespace Pilothouse
