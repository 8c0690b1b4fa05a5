#include "core/kube/kinds/usage.h"

#include "core/objects/kinds.h"

#include <QJsonArray>

#include <cmath>

namespace Pilothouse {

Usage::Usage(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    double cores = 0;
    double bytes = 0;
    // A pod has its usage by container, and a node as a whole.
    QJsonArray parts = json[u"containers"].toArray();
    parts.append(json);
    for (const QJsonValue part : std::as_const(parts)) {
        cores += quantityOf(part[u"usage"][u"cpu"].toString());
        bytes += quantityOf(part[u"usage"][u"memory"].toString());
    }
    millicores = std::llround(cores * 1000);
    mebibytes = std::llround(bytes / (1 << 20));
}

std::optional<GroupKind> Usage::kindFor(const GroupKind &type, const Discovery &discovery)
{
    const GroupKind metrics{u"metrics.k8s.io"_s, type.kind + u"Metrics"_s};
    const bool isServed =
        (type == podKind || type == nodeKind) && std::ranges::contains(discovery.known(), metrics, &ApiResource::type);
    return isServed ? std::optional(metrics) : std::nullopt;
}

double quantityOf(const QString &text)
{
    const bool isBinary = text.endsWith(u'i');
    const QString digits = isBinary ? text.chopped(1) : text;
    const QStringView prefixes = isBinary ? u"    KMGTPE" : u"num kMGTPE";
    const qsizetype position = digits.isEmpty() ? -1 : prefixes.indexOf(digits.back());
    if (position < 0)
        return text.toDouble();
    return digits.chopped(1).toDouble() * std::pow(isBinary ? 1024 : 1000, position - 3);
}

} // namespace Pilothouse
