#pragma once

#include "core/kube/watch/watchframes.h"

#include <QHash>
#include <QSet>

namespace Pilothouse {

/// The objects of one store: what the watch has said, overlaid with the replies to our own writes.
/// Each change returns the ids that now read differently.
///
/// A reply usually arrives before the watch reports the same write. It then stands in for the object until the watch
/// has caught up, so that no pass decides from the state before it. Versions are compared for equality only.
class ObjectCache
{
public:
    [[nodiscard]] const QHash<ObjectId, ObjectPtr> &objects() const { return m_objects; }

    /// Swaps in a fresh list for one namespace, or for all if \a namespaceName is empty.
    QList<ObjectId> replace(const QString &namespaceName, const QList<ObjectPtr> &objects);
    QList<ObjectId> apply(const QList<WatchEvent> &events);

    void beginWrite(const ObjectId &id);
    /// \a reply has no object if the write failed.
    QList<ObjectId> endWrite(const ObjectId &id, const WatchEvent &reply);

private:
    struct OpenWrite
    {
        int count = 0;
        QSet<QString> versionsSeen; ///< If the reply's version is among these, the watch was quicker.
        bool overtaken = false; ///< A list or a deletion came meanwhile, and is at least as new.
    };

    bool store(const WatchEvent &event);

    QHash<ObjectId, ObjectPtr> m_objects;
    QHash<ObjectId, OpenWrite> m_openWrites;
    QHash<ObjectId, WatchEvent> m_overlays;
};

} // namespace Pilothouse
