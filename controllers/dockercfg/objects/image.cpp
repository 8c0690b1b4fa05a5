#include "controllers/dockercfg/objects/image.h"

#include "core/base/result.h"

#include <QRegularExpression>

namespace Pilothouse::Dockercfg {
namespace {

const QString dockerHub = u"docker.io"_s;

QString withOneNameForTheHub(const QString &host)
{
    return host == u"index.docker.io" ? dockerHub : host;
}

} // namespace

ImageName::ImageName(const QString &text)
{
    const QString first = text.section(u'/', 0, 0);
    const bool hasHost = text.contains(u'/') && (first.contains(u'.') || first.contains(u':') || first == u"localhost");
    host = hasHost ? withOneNameForTheHub(first) : dockerHub;
    path = hasHost ? text.section(u'/', 1) : text;
    if (host == dockerHub && !path.contains(u'/'))
        path.prepend(u"library/");
}

bool ImageName::isCoveredBy(QString url) const
{
    static const QRegularExpression scheme(uR"(\Ahttps?://)"_s);
    static const QRegularExpression apiVersion(uR"(\Av[12]/)"_s);
    url.remove(scheme);
    // A star stands for part of one label, and never for a dot or the port.
    const QString pattern =
        QRegularExpression::escape(withOneNameForTheHub(url.section(u'/', 0, 0))).replace(uR"(\*)"_s, u"[^.:]*"_s);
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(host).hasMatch()
           && path.startsWith(url.section(u'/', 1).remove(apiVersion));
}

bool ImageName::isCoveredByAny(const QStringList &urls) const
{
    return std::ranges::any_of(urls, [this](const QString &url) { return isCoveredBy(url); });
}

} // namespace Pilothouse::Dockercfg
