#include "controllers/pods/mesh/destinations.h"

#include "controllers/pods/mesh/annotations.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <QSet>
#include <QUrl>
#include <QVersionNumber>

namespace Pilothouse::Consul {
namespace {

/// Or what is wrong with the entry.
using Parsed = Result<Destination>;

const QString badShape = u"destination structured incorrectly"_s;
const QString noPeers = u"destination currently does not support peers"_s;
const QString noDatacenters = u"destination currently does not support datacenters"_s;
const QString badUpstream = u"upstream structured incorrectly"_s;

QStringList trimmed(QStringList pieces)
{
    for (QString &piece : pieces)
        piece = piece.trimmed();
    return pieces;
}

/// "port svc" for the pieces of "P.port.S.svc"; empty if they do not come in pairs.
QString labelsOf(const QStringList &pieces)
{
    QStringList labels;
    for (qsizetype i = 1; i < pieces.size() && pieces.size() % 2 == 0; i += 2)
        labels.append(pieces.at(i));
    return labels.join(u' ');
}

std::unexpected<Error> badPort(int port, const QString &noun)
{
    return failure(Error::Kind::BadInput, u"port value %1 in %2 is invalid"_s.arg(port).arg(noun));
}

Parsed parseLabelled(const QStringList &pieces, int port, bool hasTenancy)
{
    if (!isPort(port))
        return badPort(port, u"destination"_s);
    const QString labels = labelsOf(pieces);
    const QString stem = hasTenancy ? u"port svc ns"_s : u"port svc"_s;
    if (labels == stem + u" peer"_s)
        return failure(Error::Kind::BadInput, noPeers);
    if (labels == stem + u" dc"_s)
        return failure(Error::Kind::BadInput, noDatacenters);
    if (labels != u"port svc" && labels != stem && (!hasTenancy || labels != u"port svc ns ap"))
        return failure(Error::Kind::BadInput, badShape);
    return Destination{pieces.at(2), port, pieces.at(0), pieces.value(4), pieces.value(6)};
}

Parsed parseDestination(const QString &entry, const Pod &pod, bool hasTenancy)
{
    static const QRegularExpression label(uR"(\.(port|svc|ns|ap|peer|dc)[.:])"_s);
    const QStringList parts = splitAtMost(entry, u':', 3);
    if (parts.size() < 2)
        return failure(Error::Kind::BadInput, badShape);
    const int port = portValue(pod.containers, parts.at(1)).value_or(0);
    if (entry.contains(label))
        return parseLabelled(trimmed(parts.first().split(u'.')), port, hasTenancy);

    const QStringList pieces = trimmed(splitAtMost(parts.first(), u'.', hasTenancy ? 4 : 2));
    if (pieces.size() < 2)
        return failure(Error::Kind::BadInput, badShape);
    if (parts.size() > 2)
        return failure(Error::Kind::BadInput, noDatacenters);
    if (!isPort(port))
        return badPort(port, u"destination"_s);
    return Destination{pieces.at(1), port, pieces.at(0), pieces.value(2), pieces.value(3)};
}

Parsed parseLabelledUpstream(const QStringList &pieces, int port, bool hasTenancy)
{
    static const QRegularExpression withTenancy(uR"(\Asvc( ns( peer| ap| dc)?)?\z)"_s);
    static const QRegularExpression without(uR"(\Asvc( peer| dc)?\z)"_s);
    if (!labelsOf(pieces).contains(hasTenancy ? withTenancy : without))
        return failure(Error::Kind::BadInput, badUpstream);
    QMap<QString, QString> byLabel;
    for (qsizetype i = 0; i + 1 < pieces.size(); i += 2)
        byLabel.insert(pieces.at(i + 1), pieces.at(i));
    return Destination{pieces.first(),  port, {}, byLabel[u"ns"_s], byLabel[u"ap"_s], byLabel[u"peer"_s],
                       byLabel[u"dc"_s]};
}

/// consul-k8s takes each in snake, kebab and camel case.
QString Destination::*optionNamed(const QString &name)
{
    static const QList<std::pair<QString, QString Destination::*>> options{
        {u"destination_port destination-port destinationPort port"_s, &Destination::portName},
        {u"local_bind_address local-bind-address localBindAddress"_s, &Destination::localAddress},
        {u"mesh_gateway_mode mesh-gateway-mode meshGatewayMode"_s, &Destination::gatewayMode},
        {u"datacenter dc"_s, &Destination::datacenter}};
    for (const auto &[spellings, member] : options) {
        if (spellings.split(u' ').contains(name))
            return member;
    }
    return nullptr;
}

/// \a options are as in a URL's query: "a=b&c=d".
Parsed withOptions(Destination upstream, QString options)
{
    static const QRegularExpression separator(u"[&;]"_s);
    static const QRegularExpression badEscape(u"%(?![0-9A-Fa-f]{2})"_s);
    if (options.contains(badEscape))
        return failure(Error::Kind::BadInput, badUpstream);
    const auto decoded = [](const QString &text) { return QUrl::fromPercentEncoding(text.toUtf8()).trimmed(); };
    for (const QString &option : options.replace(u'+', u' ').split(separator, Qt::SkipEmptyParts)) {
        const auto member = optionNamed(decoded(option.section(u'=', 0, 0)));
        const QString value = decoded(option.section(u'=', 1));
        if (value.isEmpty())
            continue;
        if (!member)
            return failure(Error::Kind::BadInput, u"unsupported upstream option"_s);
        if (const QString &given = upstream.*member; !given.isEmpty() && given != value)
            return failure(Error::Kind::BadInput, u"upstream has two values for one option"_s);
        upstream.*member = value;
    }
    if (!QStringList{QString(), u"none"_s, u"local"_s, u"remote"_s}.contains(upstream.gatewayMode))
        return failure(Error::Kind::BadInput, u"invalid upstream mesh gateway mode"_s);
    return upstream;
}

bool isOptions(const QString &text)
{
    return text.contains(u'=') || text.contains(u'&') || text.contains(u'?');
}

/// After the port of a labelled upstream come options, or the name of the service's port.
Parsed withLabelledTail(Destination upstream, const QString &tail, const Pod &pod)
{
    if (isOptions(tail))
        return withOptions(upstream, tail.startsWith(u'?') ? tail.sliced(1) : tail);
    // An older consul-k8s passes over it, so it is more likely a datacenter in the wrong place.
    if (!tail.isEmpty() && QVersionNumber::fromString(injectorVersionOf(pod)).majorVersion() < 2)
        return failure(Error::Kind::BadInput, u"upstream names a destination port, which needs consul-k8s 2.0"_s);
    upstream.portName = tail;
    return upstream;
}

/// After that of any other come a datacenter, options, or both with a question mark between.
Parsed withPlainTail(Destination upstream, const QString &tail)
{
    if (isOptions(tail) && !tail.contains(u'?'))
        return withOptions(upstream, tail);
    upstream.datacenter = tail.section(u'?', 0, 0).trimmed();
    return withOptions(upstream, tail.section(u'?', 1));
}

Parsed parseUpstream(const QString &entry, const Pod &pod, bool hasTenancy)
{
    const QStringList parts = trimmed(splitAtMost(entry, u':', 3));
    const bool isQuery = parts.first() == u"prepared_query";
    if (parts.size() < (isQuery ? 3 : 2))
        return failure(Error::Kind::BadInput, badUpstream);
    const int port = portValue(pod.containers, parts.at(isQuery ? 2 : 1)).value_or(0);
    if (!isPort(port))
        return badPort(port, u"upstream"_s);
    if (isQuery)
        return Destination{.service = parts.at(1), .localPort = port, .isQuery = true};
    if (const QStringList pieces = trimmed(parts.first().split(u'.')); pieces.value(1) == u"svc") {
        const Parsed labelled = parseLabelledUpstream(pieces, port, hasTenancy);
        return labelled ? withLabelledTail(*labelled, parts.value(2), pod) : labelled;
    }
    const QStringList pieces = trimmed(splitAtMost(parts.first(), u'.', hasTenancy ? 3 : 1));
    return withPlainTail({pieces.first(), port, {}, pieces.value(1), pieces.value(2)}, parts.value(2));
}

/// Each entry of \a text, or the first fault with the entry that has it.
Result<QList<Destination>> parseAll(const QString &text, const auto &parse)
{
    QList<Destination> destinations;
    for (const QString &entry : text.isEmpty() ? QStringList() : text.split(u',')) {
        const Parsed parsed = parse(entry);
        if (!parsed)
            return failure(Error::Kind::BadInput, u"%1: %2"_s.arg(parsed.error().message, printable(entry.left(200))));
        destinations.append(*parsed);
    }
    return destinations;
}

/// All that a list of destinations depends on.
struct Listing
{
    QString text;
    QList<Container> containers;
    bool hasTenancy = false;

    bool operator==(const Listing &) const = default;
};

/// The replicas of a workload come one after the other, and only the first is parsed.
Result<QList<Destination>> parseUnlessRepeated(const Listing &listing, const auto &parse)
{
    thread_local Listing previous;
    thread_local Result<QList<Destination>> parsed;
    if (std::exchange(previous, listing) != listing)
        parsed = parseAll(listing.text, parse);
    return parsed;
}

} // namespace

Result<QList<Destination>> parseDestinations(const Pod &pod, bool hasTenancy)
{
    const QString text = annotationOf(pod, destinationsKey);
    const Result<QList<Destination>> all =
        parseUnlessRepeated({text, pod.containers, hasTenancy}, [&](const QString &entry) {
            const Parsed parsed = parseDestination(entry, pod, hasTenancy);
            const bool lacksName = parsed && (parsed->service.isEmpty() || parsed->portName.isEmpty());
            return lacksName ? failure(Error::Kind::BadInput, badShape) : parsed;
        });
    if (all)
        return *all;
    const QString form = hasTenancy ? u"PORT.port.SERVICE.svc[.NAMESPACE.ns[.PARTITION.ap]]:LOCAL-PORT"_s
                                    : u"PORT.port.SERVICE.svc:LOCAL-PORT"_s;
    return badAnnotation(pod, destinationsKey, u"error processing destination annotations: "_s + all.error().message,
                         form + u", with commas between several"_s);
}

Result<QList<Destination>> parseUpstreams(const Pod &pod, bool hasTenancy)
{
    QSet<std::pair<QString, int>> listeners;
    const auto all = parseAll(annotationOf(pod, upstreamsKey), [&](const QString &entry) -> Parsed {
        Parsed parsed = parseUpstream(entry, pod, hasTenancy);
        if (!parsed)
            return parsed;
        if (parsed->service.isEmpty())
            return failure(Error::Kind::BadInput, badUpstream);
        const std::pair listener(parsed->localAddress.isEmpty() ? u"127.0.0.1"_s : parsed->localAddress,
                                 parsed->localPort);
        if (listeners.contains(listener))
            return failure(Error::Kind::BadInput, u"upstream repeats a local port"_s);
        listeners.insert(listener);
        return parsed;
    });
    if (all)
        return *all;
    const QString service = hasTenancy ? u"SERVICE[.NAMESPACE[.PARTITION]]"_s : u"SERVICE"_s;
    return badAnnotation(pod, upstreamsKey, all.error().message,
                         service + u":LOCAL-PORT[:DATACENTER or :OPTION=VALUE&...], with commas between several"_s);
}

} // namespace Pilothouse::Consul
