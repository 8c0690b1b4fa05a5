#include "core/session/livefield.h"

#include "core/session/session.h"

namespace Pilothouse {

Task<Result<LiveField>> LiveField::read(Session *session, ObjectId id, FieldAddress field, StopToken stop)
{
    const Result<QJsonObject> object = co_await session->cluster().fetch(id, stop);
    if (!object)
        co_return failure(object.error());
    const Secrecy secrecy = co_await session->secrecyIn(*object, stop);
    if (stop.stop_requested())
        co_return cancelled();
    const QJsonObject shown = secrecy.forDisplay(id.type, *object);
    const std::optional<FieldPath> path = field.findIn(shown);
    if (!path)
        co_return failure(Error::Kind::NotFound, u"In the cluster, %1 has no %2."_s.arg(id.text(), field.text()));
    co_return LiveField{valueAtPath(shown, *path), ownersOfField(*object, *path)};
}

} // namespace Pilothouse
