#include "controllers/kustomizations/fetch/registry.h"

#include "controllers/kustomizations/fetch/address.h"
#include "controllers/kustomizations/fetch/logins.h"

#include <QRegularExpression>
#include <QUrlQuery>

namespace Pilothouse::Flux {
namespace {

constexpr int maxPagesOfTags = 200;
const QString dockerHub = u"registry-1.docker.io"_s;
const QByteArray manifestTypes =
    "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json, */*";

QString parameterOf(const QString &challenge, const QString &name)
{
    return QRegularExpression(uR"re(\b%1="([^"]*)")re"_s.arg(name)).match(challenge).captured(1);
}

} // namespace

bool isOwnTokenService(const QUrl &registry, const QUrl &service)
{
    if (registry.host() == dockerHub)
        return service.host() == u"auth.docker.io";
    // GitLab's is on the domain above.
    return service.host() == registry.host() || registry.host() == u"registry."_s + service.host();
}

Registries::Registries(Downloader &downloader, QThreadPool &pool)
    : m_downloader(downloader)
    , m_pool(pool)
{
}

Result<QUrl> Registries::apiOf(const QUrl &repository, bool isInsecure)
{
    static const QRegularExpression form(uR"(\A(/[A-Za-z0-9][\w.-]*)+\z)"_s);
    QString path = repository.adjusted(QUrl::StripTrailingSlash).path();
    if (!path.contains(form) || repository.host().isEmpty())
        return failure(Error::Kind::Refused, u"It is not like oci://HOST/NAME. A tag belongs in spec.ref."_s);
    QUrl api = repository.adjusted(QUrl::RemoveQuery | QUrl::RemoveFragment);
    if (api.scheme() == u"oci")
        api.setScheme(isInsecure || isLoopback(api) ? u"http"_s : u"https"_s);
    if (api.host() == u"docker.io" || api.host() == u"index.docker.io") {
        api.setHost(dockerHub);
        path.prepend(path.count(u'/') == 1 ? u"/library"_s : QString());
    }
    api.setPath(u"/v2%1/"_s.arg(path));
    return api;
}

Task<Result<QByteArray>> Registries::tags(QUrl api, StopToken stop)
{
    static const QRegularExpression nextPage(uR"(<([^>]+)>\s*;\s*rel="?next)"_s);
    QStringList found;
    QUrl url = api.resolved(QUrl(u"tags/list?n=1000"_s));
    for (int page = 0; page < maxPagesOfTags && haveSameOrigin(url, api); ++page) {
        const Result<Downloaded> listing = co_await get(api, url, stop);
        const Result<QByteArray> body = listing.and_then(&Downloaded::content);
        if (!body)
            co_return failure(body.error());
        found += stringsOf(QJsonDocument::fromJson(*body)[u"tags"]);
        const QString next = nextPage.match(QString::fromUtf8(listing->headers.value("Link"))).captured(1);
        if (next.isEmpty())
            co_return found.join(u'\n').toUtf8();
        url = url.resolved(QUrl(next));
    }
    co_return failure(Error::Kind::Rejected, u"Its list of tags has no end, or goes on at another host."_s);
}

Task<Result<QByteArray>> Registries::read(QUrl api, QString path, StopToken stop)
{
    static const QRegularExpression form(uR"(\A\w+/\w[\w.:-]{0,135}\z)"_s);
    if (!path.contains(form))
        co_return failure(Error::Kind::BadInput, u"That is neither a tag nor a digest."_s);
    co_return (co_await get(api, api.resolved(QUrl(path)), stop)).and_then(&Downloaded::content);
}

Task<Result<Downloaded>> Registries::get(QUrl api, QUrl url, StopToken stop)
{
    Download download{url, m_authorizations.value(api), manifestTypes};
    Result<Downloaded> first = co_await m_downloader.get(download, stop);
    // A challenge from where it has redirected us is not the registry's.
    if (!first || first->status != 401 || !haveSameOrigin(first->url, api))
        co_return first;
    const QString challenge = QString::fromUtf8(first->headers.value("WWW-Authenticate"));
    const Result<QByteArray> authorization = co_await answer(api, challenge, stop);
    if (!authorization)
        co_return failure(authorization.error());
    m_authorizations.insert(api, *authorization);
    download.authorization = *authorization;
    co_return co_await m_downloader.get(download, stop);
}

Task<Result<QByteArray>> Registries::answer(QUrl api, QString challenge, StopToken stop)
{
    const std::optional<Login> login = co_await onWorker(std::bind_front(loginForRegistry, api, stop), stop, &m_pool);
    if (!login)
        co_return cancelled();
    if (!challenge.startsWith(u"Bearer", Qt::CaseInsensitive))
        co_return login->asBasic();

    Result<QUrl> service = co_await routeTo(parameterOf(challenge, u"realm"_s), {}, stop);
    if (!service)
        co_return failure(service.error());
    QUrlQuery query(*service);
    query.addQueryItem(u"service"_s, parameterOf(challenge, u"service"_s));
    query.addQueryItem(u"scope"_s, u"repository:%1:pull"_s.arg(api.path().section(u'/', 2, -2)));
    service->setQuery(query);
    const Download download{*service, isOwnTokenService(api, *service) ? login->asBasic() : QByteArray()};
    const Result<QByteArray> body = (co_await m_downloader.get(download, stop)).and_then(&Downloaded::content);
    if (!body)
        co_return failure(body.error());
    const QJsonDocument grant = QJsonDocument::fromJson(*body);
    const QString token = grant[u"token"].toString(grant[u"access_token"].toString());
    co_return "Bearer " + token.toLatin1().simplified();
}

} // namespace Pilothouse::Flux
