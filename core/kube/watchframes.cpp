#include "core/kube/watchframes.h"

#include "core/kube/request.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse {

Result<QByteArray> FrameSplitter::feed(const QByteArray &bytes)
{
    QByteArray frames;
    const qsizetype end = bytes.lastIndexOf('\n') + 1;
    if (end > 0)
        frames = std::exchange(m_partial, {}) + bytes.first(end);
    m_partial += bytes.sliced(end);
    if (m_partial.size() > maxFrameSize)
        return failure(Error::Kind::Rejected, u"The server sent a watch event larger than 32 MiB."_s);
    return frames;
}

WatchBatch parseFrames(const QByteArray &frames, const GroupKind &type, ObjectParser parse)
{
    WatchBatch batch;
    for (const QByteArray &frame : frames.split('\n')) {
        if (frame.trimmed().isEmpty())
            continue;
        const QJsonDocument event = QJsonDocument::fromJson(frame);
        const QString change = event[u"type"].toString();
        const QJsonObject object = event[u"object"].toObject();
        if (change == u"ERROR") {
            batch.error = errorFromStatus(object);
            break;
        }
        if (change == u"ADDED" || change == u"MODIFIED" || change == u"DELETED") {
            batch.events.append({parse(type, object), change == u"DELETED"});
        } else if (change != u"BOOKMARK") {
            batch.error = Error{Error::Kind::Rejected, u"The server sent something that is not a watch event."_s};
            break;
        }
        batch.resourceVersion = object[u"metadata"][u"resourceVersion"].toString(batch.resourceVersion);
    }
    return batch;
}

Result<ListPage> parseListPage(const QByteArray &body, const GroupKind &type, ObjectParser parse)
{
    const QJsonDocument list = QJsonDocument::fromJson(body);
    // Taking any other answer for an empty list would make every object look deleted.
    if (!list[u"kind"].toString().endsWith(u"List"))
        return failure(Error::Kind::Rejected, u"The server's answer is not a list of %1 objects."_s.arg(type.kind));
    ListPage page;
    page.resourceVersion = list[u"metadata"][u"resourceVersion"].toString();
    page.continueToken = list[u"metadata"][u"continue"].toString();
    for (const QJsonValue item : list[u"items"].toArray())
        page.objects.append(parse(type, item.toObject()));
    return page;
}

} // namespace Pilothouse
