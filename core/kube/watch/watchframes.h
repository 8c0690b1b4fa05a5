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

struct ListPage
{
    QList<ObjectPtr> objects;
    QString resourceVersion;
    QString continueToken;
};

/// A page whose items are not parsed yet.
struct PageText
{
    QByteArray body;
    QList<QByteArray> items = {}; ///< They point into the body.
    QString resourceVersion = {};
    QString continueToken = {};
    bool isProtobuf = false;
    qint64 remainingCount = 0; ///< Of the objects on later pages. A server tells that only of a list with no selector.
};

Result<PageText> splitListPage(const QByteArray &body, const GroupKind &type);
/// From the first bytes of a page of protobuf. Empty for JSON, for the last page, and if they are too few.
QString continueTokenAtStart(const QByteArray &start);
Result<ListPage> parseListPage(const PageText &text, const GroupKind &type, ObjectParser parse);
Result<ListPage> parseListPage(const QByteArray &body, const GroupKind &type, ObjectParser parse);

} // namespace Pilothouse
