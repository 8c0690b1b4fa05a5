#include "core/kube/watch/watchframes.h"

#include "core/kube/transport/request.h"

#include <simdjson.h>

namespace Pilothouse {
namespace {

// Envelopes are only cut up here. Each object's text goes to its own parser.
namespace ondemand = simdjson::ondemand;

/// It points into the text that is being cut up.
QByteArray textOf(ondemand::value value)
{
    const QByteArrayView text = std::string_view(value.raw_json());
    return QByteArray::fromRawData(text.data(), text.size());
}

/// False if \a text is not a whole object, or \a visit asks a value for a type that it does not have.
/// simdjson reads a little past the end, so \a text may be moved to where there is room.
bool forEachMember(QByteArray &text, const auto &visit)
{
    const qsizetype room = text.size() + qsizetype(simdjson::SIMDJSON_PADDING);
    if (text.capacity() < room)
        text.reserve(room);
    try {
        thread_local ondemand::parser parser; // For its buffers.
        ondemand::document document = parser.iterate(text.constData(), text.size(), text.capacity());
        for (ondemand::field member : document.get_object())
            visit(member.escaped_key(), member.value());
        return document.at_end();
    } catch (const simdjson::simdjson_error &) {
        return false;
    }
}

struct Frame
{
    QByteArray change;
    QByteArray object;
};

Frame splitFrame(QByteArray &line)
{
    Frame frame;
    const bool isWhole = forEachMember(line, [&frame](std::string_view key, ondemand::value value) {
        if (key == "type")
            frame.change = QByteArrayView(value.get_string().value()).toByteArray();
        else if (key == "object")
            frame.object = textOf(value);
    });
    return isWhole ? frame : Frame();
}

} // namespace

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
    for (QByteArray &line : frames.split('\n')) {
        if (line.trimmed().isEmpty())
            continue;
        const auto [change, text] = splitFrame(line);
        if (change == "ERROR") {
            batch.error = errorFromStatus(QJsonDocument::fromJson(text).object());
            break;
        }
        const bool isChange = change == "ADDED" || change == "MODIFIED" || change == "DELETED";
        const ObjectPtr object = (isChange ? parse : &parseAs<Object>)(type, text);
        if (!object || (!isChange && change != "BOOKMARK")) {
            batch.error = Error{Error::Kind::Rejected, u"The server sent something that is not a watch event."_s};
            break;
        }
        if (isChange)
            batch.events.append({object, change == "DELETED"});
        if (!object->resourceVersion.isEmpty())
            batch.resourceVersion = object->resourceVersion;
    }
    return batch;
}

} // namespace Pilothouse
