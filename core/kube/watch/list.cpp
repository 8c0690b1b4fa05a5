#include "core/kube/watch/list.h"

#include "core/kube/watch/pager.h"

namespace Pilothouse {
namespace {

/// The first is a screenful or two. The later ones are larger than kubectl's, since each costs a round trip.
constexpr Pager::Sizes pageSizes{250, 1000};

Task<Result<ListPage>> listPages(Client &client, Request request, Pager::Sizes sizes, GroupKind type,
                                 ObjectParser parse, PageHandler onPage, StopToken stop)
{
    ListPage all;
    Pager pager(client, request, sizes, type, stop);
    while (true) {
        Result<Pager::Page> text = co_await pager.next();
        if (!text)
            co_return failure(text.error());
        const QString token = text->continueToken;
        const bool isPreview = text->isPreview;
        auto parsePage = [page = *std::move(text), type, parse] { return parseListPage(page, type, parse); };
        const Result<ListPage> page = (co_await onWorker(std::move(parsePage), stop)).value_or(cancelled());
        if (!page)
            co_return page;
        if (!isPreview)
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
    const Pager::Sizes whole;
    co_return co_await listPages(client, request, whole, type, parse, onPage, stop);
}

} // namespace Pilothouse
