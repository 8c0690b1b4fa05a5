#include "core/kube/config/proxy.h"

#include <QHostAddress>
#include <QUrl>

namespace Pilothouse {
namespace {

QString variable(const QProcessEnvironment &environment, const QString &name)
{
    const QString upper = environment.value(name);
    return upper.isEmpty() ? environment.value(name.toLower()) : upper;
}

bool exempts(const QString &entry, const QUrl &server)
{
    const QHostAddress address(server.host());
    if (entry == u"*")
        return true;
    if (entry.contains(u'/'))
        return address.isInSubnet(QHostAddress::parseSubnet(entry));
    if (const QHostAddress bare(entry); !bare.isNull())
        return bare == address;

    const bool subdomainsOnly = entry.startsWith(u'.') || entry.startsWith(u"*.");
    const QUrl exempt(u"//"_s + (subdomainsOnly ? entry.section(u'.', 1) : entry));
    const int port = server.port(server.scheme() == u"https" ? 443 : 80);
    if (exempt.host().isEmpty() || exempt.port(port) != port)
        return false;
    const bool isSubdomain = address.isNull() && server.host().endsWith(u'.' + exempt.host());
    return isSubdomain || (!subdomainsOnly && server.host() == exempt.host());
}

} // namespace

Result<Proxy> parseProxy(const QString &text)
{
    const QUrl url(text.contains(u"://") ? text : u"http://"_s + text);
    const bool isSocks = url.scheme() == u"socks5" || url.scheme() == u"socks5h";
    const bool usesTls = url.scheme() == u"https";
    if (url.host().isEmpty() || (!isSocks && !usesTls && url.scheme() != u"http"))
        return failure(Error::Kind::BadInput, u"The proxy is not an http, https or socks5 URL."_s,
                       u"Correct proxy-url or HTTPS_PROXY."_s);
    const int usualPort = usesTls ? 443 : 80;
    const auto port = static_cast<quint16>(url.port(isSocks ? 1080 : usualPort));
    const auto type = isSocks ? QNetworkProxy::Socks5Proxy : QNetworkProxy::HttpProxy;
    return Proxy{{type, url.host(), port, url.userName(), url.password()}, usesTls};
}

Result<Proxy> proxyFor(const QUrl &server, const QString &proxyUrl, const QProcessEnvironment &environment)
{
    if (!proxyUrl.isEmpty())
        return parseProxy(proxyUrl);

    const Proxy direct;
    const QString proxy = variable(environment, server.scheme() == u"https" ? u"HTTPS_PROXY"_s : u"HTTP_PROXY"_s);
    if (proxy.isEmpty() || server.host() == u"localhost" || QHostAddress(server.host()).isLoopback())
        return direct;
    for (const QString &entry : variable(environment, u"NO_PROXY"_s).split(u',', Qt::SkipEmptyParts)) {
        if (exempts(entry.trimmed(), server))
            return direct;
    }
    return parseProxy(proxy);
}

} // namespace Pilothouse
