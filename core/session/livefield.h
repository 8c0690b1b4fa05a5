#pragma once

#include "core/base/async.h"
#include "core/objects/fieldaddress.h"
#include "core/objects/managedfields.h"
#include "core/objects/object.h"

namespace Pilothouse {

class Session;

/// One field of an object in the cluster, and who has written it.
struct LiveField
{
    static Task<Result<LiveField>> read(Session *session, ObjectId id, FieldAddress field, StopToken stop);

    QJsonValue value; ///< As it may be shown.
    QList<FieldOwner> writers; ///< The latest first.
};

} // namespace Pilothouse
