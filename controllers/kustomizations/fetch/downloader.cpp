#include "controllers/kustomizations/fetch/downloader.h"

#include "controllers/kustomizations/fetch/address.h"
#include "core/base/files.h"
#include "core/kube/config/proxy.h"
#include "core/kube/transport/exchange.h"
#include "core/kube/transport/proxybridge.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QScopeGuard>

namespace Pilothouse::Flux {
namespace {

constexpr int maxRedirects = 10;
/// As many as Qt opens. A request that it kept waiting would use up its timeout there.
constexpr int maxConnectionsToHost = 6;
constexpr Duration longestSilence = 30s;
constexpr Duration longestDownload = 10min;

QNetworkRequest requestFor(const Download &download, qint64 maxBytes)
{
    QNetworkRequest request(download.url);
    request.setAttribute(QNetworkRequest::Http2AllowedAttribute, false);
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    request.setAttribute(QNetworkRequest::CookieSaveControlAttribute, QNetworkRequest::Manual);
    request.setAttribute(QNetworkRequest::AuthenticationReuseAttribute, QNetworkRequest::Manual);
    request.setTransferTimeout(longestSilence);
    request.setDecompressedSafetyCheckThreshold(maxBytes);
    request.setHeader(QNetworkRequest::UserAgentHeader, u"pilothouse/"_s + QCoreApplication::applicationVersion());
    if (!download.accept.isEmpty())
        request.setRawHeader("Accept", download.accept);
    if (!download.mayBeCompressed)
        request.setRawHeader("Accept-Encoding", "identity");
    if (!download.authorization.isEmpty() && (download.url.scheme() == u"https" || isLoopback(download.url)))
        request.setRawHeader("Authorization", download.authorization);
    return request;
}

Result<Downloaded> fromMirrorFolder(const QUrl &url, qint64 maxMebibytes)
{
    if (!QFileInfo(url.toLocalFile()).isFile())
        return Downloaded{{404, {}, {}}, url};
    return readFile(url.toLocalFile(), maxMebibytes).transform([&url](const QByteArray &bytes) {
        return Downloaded{{200, {}, bytes}, url};
    });
}

} // namespace

Result<QByteArray> Downloaded::content() const
{
    if (status == 200)
        return body;
    // The body is left out, since a server may repeat what it was sent.
    if (status == 404)
        return failure(Error::Kind::NotFound, u"It does not exist."_s);
    if (status == 401 || status == 403) {
        const QString message = u"%1 denies access (HTTP %2). Either it does not exist, or you must log in."_s;
        return failure(Error::Kind::Forbidden, message.arg(url.host()).arg(status));
    }
    return failure(Error::Kind::Rejected, u"%1 answered with HTTP %2."_s.arg(url.host()).arg(status));
}

Downloader::Downloader(FetchOptions options)
    : m_options(std::move(options))
{
}

Task<Result<Downloaded>> Downloader::get(Download download, StopToken stop)
{
    if (download.url.isLocalFile()) {
        const auto read = std::bind_front(fromMirrorFolder, download.url, m_options.maxMebibytes);
        co_return (co_await onWorker(read, stop)).value_or(cancelled());
    }
    for (int redirects = 0; redirects <= maxRedirects; ++redirects) {
        const Result<Downloaded> answer = co_await getOnce(download, stop);
        if (!answer || answer->status / 100 != 3 || !answer->headers.contains("Location"))
            co_return Result<Downloaded>(answer);
        const QUrl next = download.url.resolved(QUrl::fromEncoded(answer->headers.value("Location")));
        if (haveSameOrigin(next, download.url)) {
            download.url = next;
            continue;
        }
        const Result<QUrl> routed = co_await routeTo(next.toString(QUrl::FullyEncoded), m_options.mirrors, stop);
        if (!routed)
            co_return failure(routed.error().kind, u"It redirects. "_s + routed.error().message);
        download.url = *routed;
        download.authorization.clear();
    }
    co_return failure(Error::Kind::Rejected, u"It redirects more than %1 times."_s.arg(maxRedirects));
}

Task<Result<Downloaded>> Downloader::getOnce(Download download, StopToken stop)
{
    const auto manager = managerFor(download.url);
    if (!manager)
        co_return failure(manager.error());
    const QString host = download.url.authority();
    const auto hasRoom = [this, host] { return m_connections.value(host) < maxConnectionsToHost; };
    if (!co_await until(this, &Downloader::connectionFreed, hasRoom, stop))
        co_return cancelled();
    ++m_connections[host];
    const auto release = qScopeGuard([this, host] {
        --m_connections[host];
        emit connectionFreed();
    });

    const qint64 maxBytes = m_options.maxMebibytes << 20;
    const QDeadlineTimer deadline(longestDownload);
    Exchange exchange(*manager, requestFor(download, maxBytes), "GET", {});
    Result<Response> response = co_await exchange.head(stop);
    while (response) {
        const Result<QByteArray> piece = co_await exchange.read(stop);
        if (!piece)
            response = failure(piece.error());
        else if (piece->isEmpty())
            co_return Downloaded{*response, download.url};
        else if (response->body.size() + piece->size() > maxBytes)
            response =
                failure(Error::Kind::Refused,
                        u"It is larger than %1 MiB, which --artifact-limit raises."_s.arg(m_options.maxMebibytes));
        else if (deadline.hasExpired())
            response = failure(Error::Kind::Timeout, u"It took more than ten minutes."_s);
        else
            response->body += *piece;
    }
    // The advice is about clusters.
    co_return failure(response.error().kind, response.error().message);
}

Result<std::shared_ptr<QNetworkAccessManager>> Downloader::managerFor(const QUrl &url)
{
    if (url.scheme() != u"https" && url.scheme() != u"http")
        return failure(Error::Kind::Refused,
                       u"An address that starts with %1:// cannot be used here."_s.arg(url.scheme()));
    return proxyFor(url, {}, QProcessEnvironment::systemEnvironment()).transform([this](const Proxy &proxy) {
        std::shared_ptr<QNetworkAccessManager> &manager =
            m_managers[u"%1:%2"_s.arg(proxy.address.hostName()).arg(proxy.address.port())];
        if (!manager) {
            manager = std::make_shared<QNetworkAccessManager>();
            manager->setProxy(reachable(proxy, QSslConfiguration::defaultConfiguration(), manager.get()));
        }
        return manager;
    });
}

} // namespace Pilothouse::Flux
