#include "controllers/kmssecrets/objects/settings.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <ranges>

namespace Pilothouse::Kms {
namespace {

constexpr qsizetype longestHost = 512;

int portOf(const QUrl &host)
{
    return host.port(host.scheme() == u"https" ? 443 : 80);
}

std::optional<Route> lastRouteFor(const QUrl &host, const QList<Route> &routes)
{
    for (const Route &route : routes | std::views::reverse) {
        if (route.isFor(host))
            return route;
    }
    return std::nullopt;
}

} // namespace

Result<QUrl> normalisedHost(const QString &text)
{
    static const QRegularExpression ending(uR"((/api)?/*\z)"_s);
    const QString trimmed = text.trimmed();
    const QUrl host(trimmed.first(trimmed.indexOf(ending)), QUrl::StrictMode);
    const auto refuse = [](const QString &cause) { return failure(Error::Kind::Refused, u"The KMS host "_s + cause); };
    if (trimmed.toUtf8().size() > longestHost)
        return refuse(u"is longer than %1 bytes."_s.arg(longestHost));
    if (trimmed.startsWith(u"zap://") || trimmed.startsWith(u"zap+mdns://"))
        return refuse(u"uses the binary zap transport, which is not supported."_s);
    if (!host.isValid() || host.host().isEmpty() || (host.scheme() != u"http" && host.scheme() != u"https"))
        return failure(Error::Kind::BadInput, u"The KMS host is not an http or https URL."_s);
    if (!host.userInfo().isEmpty() || host.hasQuery() || host.hasFragment())
        return refuse(u"may not have a user, a query or a fragment."_s);
    return host;
}

std::optional<Route> Route::parse(const QString &text)
{
    const auto address = [](const QString &part) {
        return QUrl(part.contains(u"://") ? part : u"//"_s + part, QUrl::StrictMode);
    };
    const Route route{address(text.section(u'=', 0, 0)), address(text.section(u'=', 1))};
    const bool isWhole = !route.from.host().isEmpty() && !route.to.host().isEmpty() && route.to.port() > 0;
    return isWhole ? std::optional(route) : std::nullopt;
}

std::optional<Route> Route::suggestedFor(const QUrl &host)
{
    static const QRegularExpression service(uR"(\A[a-z0-9][a-z0-9-]*\.[a-z0-9][a-z0-9-]*\.svc(\.[a-z0-9.-]+)?\z)"_s);
    const int port = portOf(host);
    if (!host.host().contains(service))
        return std::nullopt;
    return parse(u"%1:%2=127.0.0.1:%3"_s.arg(host.host()).arg(port).arg(port < 1024 ? port + 8000 : port));
}

bool Route::isFor(const QUrl &host) const
{
    return from.host() == host.host() && from.port(portOf(host)) == portOf(host);
}

QString Route::text() const
{
    return from.authority() + u'=' + to.authority();
}

QString Route::portForwardCommand(const QString &context) const
{
    return u"kubectl --context=%1 --namespace %2 port-forward service/%3 %4:%5"_s.arg(
        shellWord(context), from.host().section(u'.', 1, 1), from.host().section(u'.', 0, 0),
        QString::number(to.port()), QString::number(from.port()));
}

std::optional<Route> Settings::routeFor(const QUrl &host) const
{
    return lastRouteFor(host, routes);
}

std::optional<Route> Settings::unconfirmedRouteFor(const QUrl &host) const
{
    return routeFor(host) ? std::nullopt : lastRouteFor(host, unconfirmedRoutes);
}

std::optional<Route> Settings::routeInto(const QUrl &host) const
{
    return Route::suggestedFor(host).transform([&](const Route &suggested) {
        return Route{suggested.from, lastRouteFor(host, unconfirmedRoutes + routes).value_or(suggested).to};
    });
}

} // namespace Pilothouse::Kms
