#include "core/kube/list.h"

namespace Pilothouse {
namespace {

Task<Result<ListPage>> listPages(Client &client, Request first, GroupKind type, ObjectParser parse, StopToken stop)
{
    ListPage all;
    do {
        Request request = first;
        request.query.emplaceBack(u"continue"_s, all.continueToken);
        const auto response = co_await client.get(request, stop);
        if (!response)
            co_return failure(response.error());
        const auto parsePage = [body = response->body, type, parse] { return parseListPage(body, type, parse); };
        const Result<ListPage> page = (co_await onWorker(parsePage, stop)).value_or(cancelled());
        if (!page)
            co_return page;
        if (!page->continueToken.isEmpty() && page->continueToken == all.continueToken)
            co_return failure(Error::Kind::Rejected, u"The server keeps sending the same page of a list."_s);
        all.objects += page->objects;
        all.resourceVersion = page->resourceVersion;
        all.continueToken = page->continueToken;
    } while (!all.continueToken.isEmpty());
    co_return all;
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
    paged.query.emplaceBack(u"limit"_s, u"500"_s);
    // A continue token lasts about five minutes. Start over once; then ask for everything in one answer.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const auto list = co_await listPages(client, paged, type, parse, stop);
        if (!failedWith(list, Error::Kind::Expired))
            co_return list;
    }
    co_return co_await listPages(client, request, type, parse, stop);
}

} // namespace Pilothouse
