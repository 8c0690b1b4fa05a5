#include "core/kube/watch/watchframes.h"

#include "core/base/parallel.h"
#include "core/kube/protobuf/shapes.h"
#include "core/kube/transport/request.h"

#include <simdjson.h>

namespace Pilothouse {
namespace {

constexpr qsizetype largestUsualPage = 1000;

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

Error notAList(const GroupKind &type)
{
    return {Error::Kind::Rejected, u"The server's answer is not a list of %1 objects."_s.arg(type.kind)};
}

QJsonDocument listMetadataOf(QByteArrayView message)
{
    return QJsonDocument::fromJson(Protobuf::asJson(message, Protobuf::listShape()));
}

void readMetadata(const QJsonDocument &metadata, PageText &page)
{
    page.resourceVersion = metadata[u"resourceVersion"].toString();
    page.continueToken = metadata[u"continue"].toString();
    page.remainingCount = metadata[u"remainingItemCount"].toInteger();
}

Result<PageText> splitProtobufPage(const QByteArray &body, const Protobuf::Envelope &envelope, const GroupKind &type)
{
    const auto items = Protobuf::fieldsOf(envelope.message, Protobuf::listItemsField);
    const QJsonDocument metadata = listMetadataOf(envelope.message);
    if (envelope.kind != "PodList" || !items || !metadata.isObject())
        return failure(notAList(type));

    PageText page{.body = body, .isProtobuf = true};
    readMetadata(metadata, page);
    for (const QByteArrayView item : *items)
        page.items.append(QByteArray::fromRawData(item.data(), item.size()));
    return page;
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

Result<PageText> splitListPage(const QByteArray &body, const GroupKind &type)
{
    if (const std::optional<Protobuf::Envelope> envelope = Protobuf::Envelope::open(body))
        return splitProtobufPage(body, *envelope, type);

    PageText page{body};
    bool isList = false;
    const bool isWhole = forEachMember(page.body, [&](std::string_view key, ondemand::value value) {
        if (key == "kind") {
            const std::string_view kind = value.get_string().value();
            isList = kind.ends_with("List") || kind == "Table";
        } else if (key == "metadata") {
            readMetadata(QJsonDocument::fromJson(textOf(value)), page);
        } else if ((key == "items" || key == "rows") && !value.is_null()) {
            for (const ondemand::value item : value.get_array())
                page.items.append(textOf(item));
        }
    });
    // Taking any other answer for an empty list would make every object look deleted.
    return isWhole && isList ? Result<PageText>(page) : failure(notAList(type));
}

QString continueTokenAtStart(const QByteArray &start)
{
    return listMetadataOf(Protobuf::Envelope::headOfMessage(start))[u"continue"].toString();
}

Result<ListPage> parseListPage(const PageText &text, const GroupKind &type, ObjectParser parse)
{
    std::vector<ObjectPtr> objects(text.items.size());
    const auto parseItem = [&](qsizetype index) {
        const QByteArray &item = text.items[index];
        objects[index] = parse(type, text.isProtobuf ? Protobuf::asJson(item, Protobuf::podShape()) : item);
    };
    // While there are pages to come, the other cores are better left to the server and the window.
    if (text.items.size() > largestUsualPage)
        onAllCores(text.items.size(), parseItem);
    else
        std::ranges::for_each(std::views::iota(qsizetype(), text.items.size()), parseItem);
    if (std::ranges::contains(objects, nullptr))
        return failure(notAList(type));
    return ListPage{{objects.cbegin(), objects.cend()}, text.resourceVersion, text.continueToken};
}

Result<ListPage> parseListPage(const QByteArray &body, const GroupKind &type, ObjectParser parse)
{
    return splitListPage(body, type).and_then([&](const PageText &text) { return parseListPage(text, type, parse); });
}

} // namespace Pilothouse
