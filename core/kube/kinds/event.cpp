#include "core/kube/kinds/event.h"
#include "core/objects/kinds.h"

namespace Pilothouse {

Event::Event(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , isWarning(json[u"type"] == "Warning"_L1)
    , subject{typeOf(json[u"involvedObject"]), json[u"involvedObject"][u"namespace"].toString(),
              json[u"involvedObject"][u"name"].toString()}
    , subjectUid(json[u"involvedObject"][u"uid"].toString())
    , reason(json[u"reason"].toString())
    , message(json[u"message"].toString())
    , count(std::max({1, json[u"count"].toInt(), json[u"series"][u"count"].toInt()}))
    , lastSeen(std::max({created, timeFromJson(json[u"lastTimestamp"]), timeFromJson(json[u"eventTime"]),
                         timeFromJson(json[u"series"][u"lastObservedTime"])}))
{
}

Query Event::about(const ObjectId &id, const QString &uid)
{
    return {.type = eventKind,
            .namespaceName = id.namespaceName.isEmpty() ? u"default"_s : id.namespaceName,
            .fieldSelector = fieldEquals(u"involvedObject.uid"_s, uid)};
}

} // namespace Pilothouse
