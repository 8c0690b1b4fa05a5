#include "core/kube/watch/listsplitter.h"

#include "core/kube/protobuf/shapes.h"

#include <QJsonArray>

namespace Pilothouse {

class ListSplitter::Encoding
{
public:
    Encoding() = default;
    virtual ~Encoding() = default;
    Q_DISABLE_COPY_MOVE(Encoding)

    /// Removes from \a pending all that is whole, and gives the items among that.
    virtual ItemTexts take(QByteArray &pending) = 0;
    /// The list's own "metadata". No value unless a list has come to its end.
    [[nodiscard]] virtual std::optional<QJsonValue> metadata() const = 0;

    QByteArray envelope; ///< All that has been taken, and is no item.
};

namespace {

/// Just past the quote that closes the string at \a start. Negative if that has yet to come.
qsizetype endOfJsonString(QByteArrayView text, qsizetype start)
{
    for (qsizetype quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
        qsizetype backslashes = 0;
        while (text[quote - backslashes - 1] == '\\')
            ++backslashes;
        if (backslashes % 2 == 0)
            return quote + 1;
    }
    return -1;
}

/// It only counts brackets. Each item leaves a 0 in the envelope, so a real parser gets to see every byte.
class JsonList : public ListSplitter::Encoding
{
public:
    ItemTexts take(QByteArray &pending) override
    {
        ItemTexts items;
        const QByteArrayView text = pending;
        qsizetype taken = 0;
        while (m_scanned < text.size()) {
            const char first = text[m_scanned];
            const qsizetype end = first == '"' ? endOfJsonString(text, m_scanned) : m_scanned + 1;
            if (end < 0)
                break;
            m_scanned = end;
            m_depth += (first == '{' || first == '[' ? 1 : 0) - (first == '}' || first == ']' ? 1 : 0);
            m_isInItem = m_isInItem || (m_isAmongItems && first == '{' && m_depth > depthOfItems);
            if (m_isInItem && m_depth > depthOfItems)
                continue;
            const QByteArrayView piece = text.sliced(taken, end - taken);
            taken = end;
            if (std::exchange(m_isInItem, false))
                items.texts.append(piece.toByteArray());
            addToEnvelope(piece);
        }
        pending.remove(0, taken);
        m_scanned -= taken;
        m_count += items.texts.size();
        return items;
    }

    [[nodiscard]] std::optional<QJsonValue> metadata() const override
    {
        const QJsonDocument list = QJsonDocument::fromJson(envelope);
        const QString kind = list[u"kind"].toString();
        const QJsonValue items = list[kind == u"Table" ? u"rows"_s : u"items"_s];
        const bool hasAll = items.isArray() ? items.toArray().size() == m_count
                                            : m_count == 0 && (items.isNull() || items.isUndefined());
        const bool isList = kind.endsWith(u"List") || kind == u"Table";
        return isList && hasAll ? std::optional(list[u"metadata"]) : std::nullopt;
    }

private:
    static constexpr qsizetype depthOfItems = 2;

    void addToEnvelope(QByteArrayView piece)
    {
        if (piece.front() == '"' && m_depth < depthOfItems)
            m_isAmongItems = piece == R"("items")" || piece == R"("rows")";
        envelope += piece.front() == '{' && piece.size() > 1 ? "0" : piece;
    }

    qsizetype m_scanned = 0;
    qsizetype m_depth = 0;
    qsizetype m_count = 0;
    bool m_isAmongItems = false;
    bool m_isInItem = false;
};

class ProtobufList : public ListSplitter::Encoding
{
public:
    ItemTexts take(QByteArray &pending) override
    {
        ItemTexts items{.texts = {}, .areProtobuf = true};
        QByteArrayView rest = pending;
        if (const auto head = m_head ? std::nullopt : Protobuf::EnvelopeHead::takeFrom(rest))
            m_head = {head->kind == "PodList", head->messageSize};
        while (m_head && m_head->unread > 0) {
            const QByteArrayView before = rest;
            const std::optional<Protobuf::RawField> field = Protobuf::RawField::takeFrom(rest);
            if (!field)
                break;
            m_head->unread -= before.size() - rest.size();
            if (field->number == Protobuf::listItemsField)
                items.texts.append(field->bytes.toByteArray());
            else
                envelope += before.chopped(rest.size());
        }
        // After the message come fields that say nothing.
        pending.remove(0, m_head && m_head->unread == 0 ? pending.size() : pending.size() - rest.size());
        return items;
    }

    [[nodiscard]] std::optional<QJsonValue> metadata() const override
    {
        const QJsonDocument json = QJsonDocument::fromJson(Protobuf::asJson(envelope, Protobuf::listShape()));
        const bool isWhole = m_head && m_head->isOfPods && m_head->unread == 0 && json.isObject();
        return isWhole ? std::optional(QJsonValue(json.object())) : std::nullopt;
    }

private:
    struct Head
    {
        bool isOfPods = false;
        qint64 unread = 0; ///< Of the message.
    };

    std::optional<Head> m_head;
};

std::unexpected<Error> notAList(const GroupKind &type)
{
    return failure(Error::Kind::Rejected, u"The server's answer is not a list of %1 objects."_s.arg(type.kind));
}

} // namespace

ListSplitter::ListSplitter(GroupKind type)
    : m_type(std::move(type))
{
}

ListSplitter::~ListSplitter() = default;

Result<ItemTexts> ListSplitter::feed(const QByteArray &bytes)
{
    if (bytes.isEmpty())
        return {};
    if (!m_encoding && bytes.front() == Protobuf::magic.front())
        m_encoding = std::make_unique<ProtobufList>();
    else if (!m_encoding)
        m_encoding = std::make_unique<JsonList>();
    m_pending += bytes;
    const ItemTexts items = m_encoding->take(m_pending);
    if (std::max(m_pending.size(), m_encoding->envelope.size()) > maxItemSize)
        return failure(Error::Kind::Rejected, u"The server's answer is no list, or has an item larger than 32 MiB."_s);
    return items;
}

Result<ListMetadata> ListSplitter::finish() const
{
    // Taking any other answer for an empty list would make every object look deleted.
    const std::optional<QJsonValue> json = m_encoding && m_pending.isEmpty() ? m_encoding->metadata() : std::nullopt;
    if (!json)
        return notAList(m_type);
    const QJsonValue &metadata = *json;
    return ListMetadata{metadata[u"resourceVersion"].toString(), metadata[u"continue"].toString(),
                        metadata[u"remainingItemCount"].toInteger()};
}

Result<PageText> splitListPage(const QByteArray &body, const GroupKind &type)
{
    ListSplitter splitter(type);
    return splitter.feed(body).and_then([&splitter](const ItemTexts &items) {
        return splitter.finish().transform(
            [&items](const ListMetadata &metadata) { return PageText{metadata, items}; });
    });
}

Result<QList<ObjectPtr>> parseItems(const ItemTexts &items, const GroupKind &type, ObjectParser parse)
{
    QList<ObjectPtr> objects;
    for (const QByteArray &text : items.texts) {
        objects.append(parse(type, items.areProtobuf ? Protobuf::asJson(text, Protobuf::podShape()) : text));
        if (!objects.last())
            return notAList(type);
    }
    return objects;
}

Result<ListPage> parseListPage(const QByteArray &body, const GroupKind &type, ObjectParser parse)
{
    return splitListPage(body, type).and_then([&](const PageText &page) {
        return parseItems(page.items, type, parse).transform([&page](const QList<ObjectPtr> &objects) {
            return ListPage{objects, page.resourceVersion};
        });
    });
}

} // namespace Pilothouse
