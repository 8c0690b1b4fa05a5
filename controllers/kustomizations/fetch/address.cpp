#include "controllers/kustomizations/fetch/address.h"

#include "core/secrets/masking.h"

#include <QDir>
#include <QHostInfo>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

Error refused(const QUrl &url, const QString &why)
{
    const QString shown = url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery);
    return {Error::Kind::Refused, u"The address %1 is refused: %2."_s.arg(forDisplay(shown), why)};
}

/// "https://example.com" is no prefix of "https://example.com.evil.org".
bool isPrefix(const QString &prefix, const QString &address)
{
    const bool endsInHost = prefix.count(u'/') == 2 && !prefix.endsWith(u'/');
    return address.startsWith(prefix) && (!endsInHost || address == prefix || address.at(prefix.size()) == u'/');
}

} // namespace

Result<TextMap> parseMirrors(const QStringList &assignments)
{
    static const QRegularExpression address(uR"(\A(https?|oci|ssh|git|file)://)"_s);
    TextMap mirrors;
    for (const QString &assignment : assignments) {
        const QString from = assignment.section(u'=', 0, 0);
        const QString to = assignment.section(u'=', 1);
        const QDir folder(QString(to).replace(u"%20"_s, u" "_s));
        if (from.isEmpty() || to.isEmpty() || !(to.contains(address) || folder.exists())) {
            return failure(Error::Kind::BadInput, u"\"%1\" is not FROM=TO."_s.arg(forDisplay(assignment)),
                           u"Write it like oci://ghcr.io=oci://proxy.example.com/ghcr. TO may also be a folder."_s);
        }
        mirrors.insert(from, to.contains(address) ? to : QUrl::fromLocalFile(folder.absolutePath()).toString());
    }
    return mirrors;
}

std::optional<QUrl> mirrored(const QString &address, const TextMap &mirrors)
{
    static const QRegularExpression climbing(uR"((\A|/|\\|%2f)(\.|%2e){2}(\z|/|\\|%2f))"_s,
                                             QRegularExpression::CaseInsensitiveOption);
    // Of two prefixes of one text, the longer sorts last.
    for (const QString &from : mirrors.keys() | std::views::reverse) {
        if (!isPrefix(from, address))
            continue;
        QString to = mirrors.value(from);
        QString rest = address.sliced(from.size());
        if (from.endsWith(u'/') && !to.endsWith(u'/'))
            to += u'/';
        if (to.endsWith(u'/') && rest.startsWith(u'/'))
            rest.remove(0, 1);
        // What is left is the repository's text, and must not lead out of the mirror.
        const QUrl url(to + rest);
        return url.authority() == QUrl(to).authority() && !rest.contains(climbing) ? url : QUrl();
    }
    return std::nullopt;
}

bool isLinkLocal(const QHostAddress &address)
{
    // The last two are where Alibaba's and Amazon's clouds answer, besides.
    static const QList<std::pair<QHostAddress, int>> subnets{
        QHostAddress::parseSubnet(u"169.254.0.0/16"_s), QHostAddress::parseSubnet(u"fe80::/10"_s),
        QHostAddress::parseSubnet(u"100.100.100.200/32"_s), QHostAddress::parseSubnet(u"fd00:ec2::/32"_s)};
    bool isVersion4 = false;
    const quint32 version4 = address.toIPv4Address(&isVersion4);
    const QHostAddress plain = isVersion4 ? QHostAddress(version4) : address;
    return std::ranges::any_of(subnets, [&plain](const auto &subnet) { return plain.isInSubnet(subnet); });
}

bool isLoopback(const QUrl &url)
{
    return url.host() == u"localhost" || QHostAddress(url.host()).isLoopback();
}

bool haveSameOrigin(const QUrl &left, const QUrl &right)
{
    const int usualPort = left.scheme() == u"http" ? 80 : 443;
    return left.scheme() == right.scheme() && left.host() == right.host()
           && left.port(usualPort) == right.port(usualPort);
}

std::optional<Error> refusalOf(const QUrl &url)
{
    if (!url.isValid())
        return Error{Error::Kind::Refused, u"Its address is missing, or is not a URL."_s};
    if (url.isLocalFile() || url.scheme().isEmpty())
        return refused(url, u"it is a local file"_s);
    if (!QStringList{u"https"_s, u"http"_s, u"oci"_s, u"ssh"_s}.contains(url.scheme()) || url.host().isEmpty())
        return refused(url, u"only https, http, oci and ssh are fetched"_s);
    if (isLinkLocal(QHostAddress(url.host())))
        return refused(url, u"it is link-local"_s);
    return std::nullopt;
}

Task<Result<QUrl>> routeTo(QString address, TextMap mirrors, StopToken stop)
{
    const std::optional<QUrl> mirror = mirrored(address, mirrors);
    if (mirror && mirror->isValid())
        co_return QUrl(*mirror);
    const QUrl url(address);
    if (mirror)
        co_return failure(refused(url, u"it leads out of its mirror"_s));
    if (const std::optional<Error> refusal = refusalOf(url))
        co_return failure(*refusal);

    // A host that only a proxy can resolve has no addresses here, and passes.
    QList<QHostAddress> addresses;
    Wakeup resolved(stop);
    QHostInfo::lookupHost(url.host(), resolved.context(), [&](const QHostInfo &host) {
        addresses = host.addresses();
        QMetaObject::invokeMethod(resolved.context(), [&resolved] { resolved.wake(); }, Qt::QueuedConnection);
    });
    if (!co_await resolved)
        co_return cancelled();
    if (std::ranges::any_of(addresses, isLinkLocal))
        co_return failure(refused(url, u"its host is link-local"_s));
    co_return QUrl(url);
}

} // namespace Pilothouse::Flux
