#include "core/kube/watch/list.h"

namespace Pilothouse {
namespace {

/// How many objects to ask for; zero for all.
struct PageSizes
{
    int first = 0;
    int later = 0;
};

/// The first is a screenful or two. The later ones are larger than kubectl's, since the server idles between one page
/// and the request for the next.
constexpr PageSizes pageSizes{250, 1000};

Task<Result<PageText>> fetchPage(Client &client, Request request, int size, QString token, GroupKind type,
                                 StopToken stop)
{
    if (size > 0)
        request.query.emplaceBack(u"limit"_s, QString::number(size));
    request.query.emplaceBack(u"continue"_s, token);
    const auto response = co_await client.get(request, stop);
    if (!response)
        co_return failure(response.error());
    const auto split = [body = response->body, type] { return splitListPage(body, type); };
    const Result<PageText> page = (co_await onWorker(split, stop)).value_or(cancelled());
    if (page && !token.isEmpty() && page->continueToken == token)
        co_return failure(Error::Kind::Rejected, u"The server keeps sending the same page of a list."_s);
    co_return page;
}

Task<Result<ListPage>> listPages(Client &client, Request request, PageSizes sizes, GroupKind type, ObjectParser parse,
                                 PageHandler onPage, StopToken stop)
{
    ListPage all;
    // The next page travels while this one is parsed.
    Task<Result<PageText>> fetching = fetchPage(client, request, sizes.first, {}, type, stop);
    const Scope lookAhead(stop);
    while (true) {
        Result<PageText> text = co_await std::exchange(fetching, {});
        if (!text)
            co_return failure(text.error());
        const QString token = text->continueToken;
        if (!token.isEmpty())
            fetching = fetchPage(client, request, sizes.later, token, type, lookAhead.token());
        auto parsePage = [page = *std::move(text), type, parse] { return parseListPage(page, type, parse); };
        const Result<ListPage> page = (co_await onWorker(std::move(parsePage), stop)).value_or(cancelled());
        if (!page)
            co_return page;
        all.objects += page->objects;
        all.resourceVersion = page->resourceVersion;
        if (token.isEmpty())
            co_return all;
        if (onPage)
            onPage(page->objects);
    }
}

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
    // A continue token lasts about five minutes. Start over once; then ask for everything in one answer.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const auto list = co_await listPages(client, request, pageSizes, type, parse, onPage, stop);
        if (!failedWith(list, Error::Kind::Expired))
            co_return list;
    }
    const PageSizes whole;
    co_return co_await listPages(client, request, whole, type, parse, onPage, stop);
}

} // namespace Pilothouse
