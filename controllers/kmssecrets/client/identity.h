#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "controllers/kmssecrets/objects/settings.h"
#include "core/base/async.h"
#include "core/runtime/plans/plan.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Kms {

inline const QString componentLabel = u"app.kubernetes.io/component"_s;
inline const QString managerLabel = u"app.kubernetes.io/managed-by"_s;
inline const QString operatorName = u"kms-operator"_s;
inline const QString mnemonicComponent = u"service-mnemonic"_s;

/// A resource's service identity. Nothing else in a pass depends on it, so a fault in it never stops one.
struct Identity
{
    ObjectId secret;
    Result<QString> nodeId = {}; ///< Empty while its mnemonic has yet to be made.
    std::optional<Step> step = {}; ///< Makes the mnemonic, or records its path. It never replaces either.
    QString remark = {}; ///< Set if the recorded path is not the spec's.
};

/// The Secret that holds its mnemonic. Refused if the resource may not have one there.
Result<ObjectId> mnemonicOf(const KmsSecret &resource, const Settings &settings);

Task<Identity> gatherIdentity(Cluster &cluster, KmsSecret resource, Settings settings, StopToken stop);

} // namespace Pilothouse::Kms
