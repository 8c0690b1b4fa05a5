#include "core/kube/list.h"

namespace Pilothouse {
namespace {

Task<Result<PageText>> fetchPage(Client &client, Request request, QString token, GroupKind type, StopToken stop)
{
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

Task<Result<ListPage>> listPages(Client &client, Request first, GroupKind type, ObjectParser parse, StopToken stop)
{
    ListPage all;
    Result<PageText> text = co_await fetchPage(client, first, {}, type, stop);
    while (text) {
        // The next page travels while this one is parsed.
        auto parsing = onWorker([page = *text, type, parse] { return parseListPage(page, type, parse); }, stop);
        const QString token = text->continueToken;
        if (!token.isEmpty())
            text = co_await fetchPage(client, first, token, type, stop);
        const Result<ListPage> page = (co_await parsing).value_or(cancelled());
        if (!page)
            co_return page;
        all.objects += page->objects;
        all.resourceVersion = page->resourceVersion;
        if (token.isEmpty())
            co_return all;
    }
    co_return failure(text.error());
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
    if (query.metadataOnly) {
        const QByteArray form = forWatch ? "PartialObjectMetadata" : "PartialObjectMetadataList";
        request.accept = "application/json;as=" + form + ";g=meta.k8s.io;v=v1,application/json";
    }
    return request;
}

Task<Result<ListPage>> listAll(Client &client, Request request, GroupKind type, ObjectParser parse, StopToken stop)
{
    Request paged = request;
    // Three times kubectl's page, since the server idles between one page and the request for the next.
    paged.query.emplaceBack(u"limit"_s, u"1500"_s);
    // A continue token lasts about five minutes. Start over once; then ask for everything in one answer.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const auto list = co_await listPages(client, paged, type, parse, stop);
        if (!failedWith(list, Error::Kind::Expired))
            co_return list;
    }
    co_return co_await listPages(client, request, type, parse, stop);
}

} // namespace Pilothouse
