#include "core/kube/watch/list.h"

namespace Pilothouse {
namespace {

/// A screenful or two.
constexpr int firstPageSize = 250;
/// Larger than kubectl's, since each costs a round trip.
constexpr int pageSize = 1000;
/// An older server holds the whole answer in memory.
constexpr qint64 largestWholeList = qint64(128) << 20;
constexpr qint64 largestPiece = qint64(1) << 20;

/// A server has a whole list in its cache, but often has to decode later pages from etcd, at several times the cost.
bool isBetterFetchedWhole(const PageText &first)
{
    qint64 size = 0;
    for (const QByteArray &text : first.items.texts)
        size += text.size();
    const qint64 sizeOfEach = size / std::max<qsizetype>(first.items.texts.size(), 1);
    return sizeOfEach > 0 && first.remainingCount > pageSize && first.remainingCount < largestWholeList / sizeOfEach;
}

/// The ways to fetch one list.
class Lister
{
public:
    Lister(Client &client, Request request, GroupKind type, ObjectParser parse, PageHandler onPage)
        : m_client(client)
        , m_request(std::move(request))
        , m_type(std::move(type))
        , m_parse(parse)
        , m_onPage(std::move(onPage))
    {
    }

    /// The first page tells how long it is.
    Task<Result<ListPage>> fromFirstPage(StopToken stop)
    {
        const Result<PageText> first = co_await fetchPage(firstPageSize, {}, stop);
        if (!first)
            co_return failure(first.error());
        if (!first->continueToken.isEmpty() && isBetterFetchedWhole(*first)) {
            Task<Result<ListPage>> fetching = whole(stop);
            show((co_await parsed(first->items, stop)).value_or(Objects()));
            // Pages may get through a proxy, or under a limit of size, where the whole does not.
            if (const Result<ListPage> list = co_await fetching; list || stop.stop_requested())
                co_return list;
        }
        co_return co_await inPages(*first, stop);
    }

    /// It is parsed as it comes, so its text is never all in memory.
    Task<Result<ListPage>> whole(StopToken stop)
    {
        const auto exchange = co_await m_client.stream(m_request, stop);
        if (!exchange)
            co_return failure(exchange.error());
        (*exchange)->limitUnread(largestPiece);
        const auto splitter = std::make_shared<ListSplitter>(m_type);
        Objects all;
        qsizetype shownCount = 0;
        qint64 size = 0;
        Result<QByteArray> piece = co_await nextPiece(**exchange, stop);
        while (piece && !piece->isEmpty()) {
            size += piece->size();
            if (size >= Exchange::maxBodySize)
                co_return failure(Exchange::answerTooLarge());
            const auto parse = [splitter, bytes = *piece, type = m_type, parser = m_parse] {
                return splitter->feed(bytes).and_then(
                    [&](const ItemTexts &items) { return parseItems(items, type, parser); });
            };
            Scope ahead(stop);
            Task<std::optional<Result<Objects>>> parsing = onWorker(parse, stop);
            Task<Result<QByteArray>> next = nextPiece(**exchange, ahead.token());
            const Result<Objects> objects = (co_await parsing).value_or(cancelled());
            if (!objects)
                co_return failure(objects.error());
            all += *objects;
            if (all.size() - shownCount >= pageSize)
                show(all.sliced(std::exchange(shownCount, all.size())));
            piece = co_await next;
        }
        if (!piece)
            co_return failure(piece.error());
        co_return splitter->finish().transform(
            [&all](const ListMetadata &metadata) { return ListPage{all, metadata.resourceVersion}; });
    }

private:
    using Objects = QList<ObjectPtr>;

    /// Each is fetched while the one before is parsed.
    Task<Result<ListPage>> inPages(Result<PageText> page, StopToken stop)
    {
        Objects all;
        while (page) {
            const QString token = page->continueToken;
            Scope ahead(stop);
            Task<Result<PageText>> next =
                token.isEmpty() ? Task<Result<PageText>>() : fetchPage(pageSize, token, ahead.token());
            const Result<Objects> objects = co_await parsed(std::exchange(page->items, {}), stop);
            if (!objects)
                co_return failure(objects.error());
            all += *objects;
            if (token.isEmpty())
                co_return ListPage{all, page->resourceVersion};
            show(*objects);
            page = co_await next;
        }
        co_return failure(page.error());
    }

    Task<Result<PageText>> fetchPage(int size, QString token, StopToken stop)
    {
        Request request = m_request;
        request.query.append({{u"limit"_s, QString::number(size)}, {u"continue"_s, token}});
        const Result<Response> response = co_await m_client.get(request, stop);
        if (!response)
            co_return failure(response.error());
        const auto split = [body = response->body, type = m_type] { return splitListPage(body, type); };
        const Result<PageText> page = (co_await onWorker(split, stop)).value_or(cancelled());
        if (page && !token.isEmpty() && page->continueToken == token)
            co_return failure(Error::Kind::Rejected, u"The server keeps sending the same page of a list."_s);
        co_return page;
    }

    /// A slow link may take as long as it needs, while it keeps moving.
    Task<Result<QByteArray>> nextPiece(Exchange &exchange, StopToken stop)
    {
        Scope deadline(stop);
        deadline.stopAfter(m_client.clock(), m_request.timeout);
        const Result<QByteArray> piece = co_await exchange.read(deadline.token());
        if (!deadline.timedOut())
            co_return piece;
        m_client.forgetIdleConnections();
        co_return failure(Error::Kind::Timeout, u"The server went silent in the middle of a list."_s,
                          u"Check your network, VPN or proxy."_s);
    }

    Task<Result<Objects>> parsed(ItemTexts items, StopToken stop)
    {
        const auto parse = [items, type = m_type, parser = m_parse] { return parseItems(items, type, parser); };
        co_return (co_await onWorker(parse, stop)).value_or(cancelled());
    }

    void show(const Objects &objects) const
    {
        if (m_onPage && !objects.isEmpty())
            m_onPage(objects);
    }

    Client &m_client;
    const Request m_request;
    const GroupKind m_type;
    const ObjectParser m_parse;
    const PageHandler m_onPage;
};

} // namespace

QString fieldEquals(const QString &field, QString value)
{
    value.replace(u'\\', u"\\\\"_s).replace(u',', u"\\,"_s).replace(u'=', u"\\="_s);
    return field + u'=' + value;
}

Request collectionRequest(const ApiResource &resource, const Query &query, bool forWatch)
{
    Request request{resource.collectionPath(query.namespaceName)};
    request.query = {{u"labelSelector"_s, query.labelSelector}, {u"fieldSelector"_s, query.fieldSelector}};
    if (query.asTable)
        request.accept = "application/json;as=Table;g=meta.k8s.io;v=v1,application/json";
    if (query.asProtobuf && !forWatch)
        request.accept = "application/vnd.kubernetes.protobuf,application/json";
    if (query.metadataOnly) {
        const QByteArray form = forWatch ? "PartialObjectMetadata" : "PartialObjectMetadataList";
        request.accept = "application/json;as=" + form + ";g=meta.k8s.io;v=v1,application/json";
    }
    return request;
}

Task<Result<ListPage>> listAll(Client &client, Request request, GroupKind type, ObjectParser parse, StopToken stop)
{
    return listAll(client, std::move(request), std::move(type), parse, {}, std::move(stop));
}

Task<Result<ListPage>> listAll(Client &client, Request request, GroupKind type, ObjectParser parse, PageHandler onPage,
                               StopToken stop)
{
    Lister lister(client, std::move(request), std::move(type), parse, std::move(onPage));
    // A continue token lasts about five minutes. Start over once; then ask for everything in one answer.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const Result<ListPage> list = co_await lister.fromFirstPage(stop);
        if (!failedWith(list, Error::Kind::Expired))
            co_return list;
    }
    co_return co_await lister.whole(stop);
}

} // namespace Pilothouse
