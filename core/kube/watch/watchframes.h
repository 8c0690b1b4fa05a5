#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

struct WatchEvent
{
    ObjectPtr object;
    bool deleted = false;
};

/// Cuts a watch's byte stream into whole frames, however the network split it.
class FrameSplitter
{
public:
    /// Far above the 3 MiB that the API server accepts for one object.
    static constexpr qsizetype maxFrameSize = qsizetype(32) << 20;

    /// The frames that \a bytes completes, still joined by their line feeds; empty if there is none yet.
    Result<QByteArray> feed(const QByteArray &bytes);

private:
    QByteArray m_partial;
};

struct WatchBatch
{
    QList<WatchEvent> events;
    QString resourceVersion; ///< Of the last object or bookmark.
    std::optional<Error> error; ///< The watch ends here; the events before it are good.
};

WatchBatch parseFrames(const QByteArray &frames, const GroupKind &type, ObjectParser parse);

} // namespace Pilothouse
