#include "controllers/kustomizations/apply/sources/artifacts.h"

#include "controllers/kustomizations/apply/sources/blame.h"
#include "controllers/kustomizations/fetch/archive.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {
namespace {

const QString useACheckout = u"You can apply from a checkout instead."_s;

/// The path on the API server that leads to \a address, if that is a Service's.
Result<QStringList> proxyPathOf(const QString &address)
{
    const QUrl url(address);
    const QStringList labels = url.host().split(u'.');
    if (url.scheme() != u"http" || labels.value(2) != u"svc") {
        return failure(Error::Kind::Refused,
                       u"Its artifact is at %1, which is no Service, and so is not contacted."_s.arg(
                           oneLine(forDisplay(address), 200)),
                       useACheckout);
    }
    const QString service = u"%1:%2"_s.arg(labels[0]).arg(url.port(80));
    return QStringList{u"api"_s, u"v1"_s, u"namespaces"_s, labels[1], u"services"_s, service, u"proxy"_s}
           + url.path().split(u'/', Qt::SkipEmptyParts);
}

Error explained(Error error)
{
    error.message.prepend(u"The artifact could not be fetched through the API server: "_s);
    error.advice = error.kind == Error::Kind::Forbidden
                       ? u"That needs get on services/proxy. "_s
                       : u"source-controller may be down, or Flux's NetworkPolicy may keep the API server out. "_s;
    error.advice += useACheckout;
    // Flux does not go through the API server, so of the answers that come back only a 404 would be its too.
    if (!isOurTrouble(error) && error.kind != Error::Kind::NotFound)
        error.kind = Error::Kind::Unreachable;
    return error;
}

} // namespace

Artifacts::Artifacts(Cluster &cluster, qint64 maxMebibytes)
    : m_cluster(cluster)
    , m_maxMebibytes(maxMebibytes)
{
}

Task<Result<Revision>> Artifacts::of(ObjectId source, StopToken stop)
{
    const Result<Revision> revision = co_await fetch(source, stop);
    // A newer artifact may have replaced it since the source was read.
    if (failedWith(revision, Error::Kind::NotFound))
        co_return co_await fetch(source, stop);
    co_return revision;
}

Task<Result<Revision>> Artifacts::fetch(ObjectId source, StopToken stop)
{
    const Result<QJsonObject> object = co_await m_cluster.fetch(source, stop);
    if (!object)
        co_return failure(object.error());
    const QJsonValue artifact = object->value(u"status")[u"artifact"];
    if (!artifact.isObject())
        co_return failure(Error::Kind::NotFound, u"%1 has no artifact."_s.arg(source.text()), useACheckout);
    const QString digest = artifact[u"digest"].toString();
    Revision revision{nullptr, artifact[u"revision"].toString(),
                      artifact[u"metadata"][u"org.opencontainers.image.revision"].toString()};
    if (const SourceTreePtr *known = m_byDigest.object(digest)) {
        revision.tree = *known;
        co_return revision;
    }
    if (artifact[u"size"].toInteger() > m_maxMebibytes << 20)
        co_return failure(Error::Kind::Refused,
                          u"The artifact is over %1 MiB, which --artifact-limit raises."_s.arg(m_maxMebibytes));

    const Result<QStringList> path = proxyPathOf(artifact[u"url"].toString());
    if (!path)
        co_return failure(path.error());
    const Request request{.path = *path, .accept = "*/*", .timeout = 60s, .retries = 2};
    const Result<Response> response = co_await m_cluster.client().get(request, stop);
    if (!response)
        co_return failure(explained(response.error()));
    const auto open = [archive = response->body, digest, limit = m_maxMebibytes] {
        return unpack(archive, digest, limit);
    };
    const Result<SourceTree> tree = (co_await onWorker(open, stop)).value_or(cancelled());
    if (!tree)
        co_return failure(tree.error());
    revision.tree = std::make_shared<const SourceTree>(*tree);
    m_byDigest.insert(digest, new SourceTreePtr(revision.tree));
    co_return revision;
}

} // namespace Pilothouse::Flux
