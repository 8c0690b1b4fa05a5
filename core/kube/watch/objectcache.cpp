#include "core/kube/watch/objectcache.h"

namespace Pilothouse {
namespace {

bool catchesUpWith(const WatchEvent &event, const WatchEvent &overlay)
{
    if (event.deleted)
        return event.object->uid == overlay.object->uid;
    return !overlay.deleted && event.object->resourceVersion == overlay.object->resourceVersion;
}

} // namespace

QList<ObjectId> ObjectCache::replace(const QString &namespaceName, const QList<ObjectPtr> &objects)
{
    const auto isCovered = [&](const ObjectId &id) {
        return namespaceName.isEmpty() || id.namespaceName == namespaceName;
    };
    m_overlays.removeIf([&](auto overlay) { return isCovered(overlay.key()); });
    for (auto &&[id, write] : m_openWrites.asKeyValueRange())
        write.overtaken = write.overtaken || isCovered(id);

    QList<ObjectId> changed;
    QSet<ObjectId> vanished;
    for (const ObjectPtr &object : std::as_const(m_objects)) {
        if (isCovered(object->id))
            vanished.insert(object->id);
    }
    if (m_objects.isEmpty())
        m_objects.reserve(objects.size());
    for (const ObjectPtr &object : objects) {
        vanished.remove(object->id);
        if (store({object}))
            changed.append(object->id);
    }
    for (const ObjectId &id : std::as_const(vanished)) {
        m_objects.remove(id);
        changed.append(id);
    }
    return changed;
}

QList<ObjectId> ObjectCache::apply(const QList<WatchEvent> &events)
{
    QList<ObjectId> changed;
    for (const WatchEvent &event : events) {
        const ObjectId &id = event.object->id;
        if (const auto write = m_openWrites.find(id); write != m_openWrites.end()) {
            write->versionsSeen.insert(event.object->resourceVersion);
            write->overtaken = write->overtaken || event.deleted;
        }
        if (m_overlays.contains(id) && !catchesUpWith(event, m_overlays.value(id)))
            continue; // Older than our write.
        m_overlays.remove(id);
        if (store(event))
            changed.append(id);
    }
    return changed;
}

void ObjectCache::beginWrite(const ObjectId &id)
{
    OpenWrite &write = m_openWrites[id];
    ++write.count;
    // A write that changes nothing is answered with the version that we already hold.
    if (const ObjectPtr held = m_objects.value(id))
        write.versionsSeen.insert(held->resourceVersion);
}

QList<ObjectId> ObjectCache::endWrite(const ObjectId &id, const WatchEvent &reply)
{
    if (!m_openWrites.contains(id))
        return {}; // The store was opened after the write began.
    const OpenWrite write = m_openWrites.value(id);
    if (--m_openWrites[id].count == 0)
        m_openWrites.remove(id);

    if (!reply.object || write.overtaken)
        return {};
    if (reply.deleted ? !m_objects.contains(id) : write.versionsSeen.contains(reply.object->resourceVersion))
        return {};
    m_overlays.insert(id, reply);
    return store(reply) ? QList{id} : QList<ObjectId>();
}

bool ObjectCache::store(const WatchEvent &event)
{
    if (event.deleted)
        return m_objects.remove(event.object->id);
    const ObjectPtr previous = std::exchange(m_objects[event.object->id], event.object);
    return !previous || previous->resourceVersion != event.object->resourceVersion
           || previous->uid != event.object->uid;
}

} // namespace Pilothouse
