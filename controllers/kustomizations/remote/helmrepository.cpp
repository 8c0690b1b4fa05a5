#include "controllers/kustomizations/remote/helmrepository.h"

#include "controllers/kustomizations/remote/repositories.h"
#include "controllers/kustomizations/remote/semver.h"
#include "controllers/kustomizations/source/digest.h"
#include "core/base/memo.h"

#include <QJsonArray>
#include <QUrl>

namespace Pilothouse::Flux {
namespace {

/// An index runs to tens of megabytes, so one that is laid out as Helm writes it is cut down to one chart's lines.
QByteArray partAbout(const QByteArray &index, const QString &chart)
{
    const QByteArray heading = "\n  " + chart.toUtf8() + ":\n";
    const qsizetype start = index.indexOf(heading);
    if (start < 0 || !QByteArrayView(index).sliced(start + heading.size()).startsWith("  - "))
        return index;
    qsizetype end = start + heading.size();
    while (end < index.size()) {
        const QByteArrayView rest = QByteArrayView(index).sliced(end);
        if (!rest.startsWith("  - ") && !rest.startsWith("   ") && !rest.startsWith('\n'))
            break;
        end = rest.contains('\n') ? end + rest.indexOf('\n') + 1 : index.size();
    }
    return "entries:" + index.sliced(start, end - start);
}

Result<Fetched> fromRegistry(const ChartRequest &request, const QString &base, Remotes &remotes)
{
    const Remote tags{.kind = Remote::Kind::Tags, .url = base + request.name, .isInsecure = request.isInsecure};
    return chooseChartTag(tags, request.range, remotes).and_then([&](const QString &tag) {
        return remotes.get({Remote::Kind::Image, tags.url, tag, chartLayerType, request.isInsecure});
    });
}

Result<Fetched> fromIndex(const ChartRequest &request, const QString &base, Remotes &remotes)
{
    const Remote index{Remote::Kind::File, base + u"index.yaml"_s};
    const Result<Fetched> listing = remotes.get(index);
    if (!listing) {
        Error error = listing.error();
        error.kind = isAwaited(error) ? error.kind : Error::Kind::Unreachable;
        return failure(error);
    }
    static Memo<Result<QList<IndexEntry>>> parsed(16);
    const QByteArray key = (Digest() << listing->digest << request.name).result();
    const std::optional<Result<QList<IndexEntry>>> known = parsed.find(key);
    const Result<QList<IndexEntry>> entries = known ? *known : entriesInIndex(listing->bytes, request.name);
    parsed.keep(key, entries, entries ? entries->size() * 512 : 0);
    if (!entries)
        return failure(entries.error().kind, u"%1: %2"_s.arg(index.text(), entries.error().message));
    if (entries->isEmpty())
        return failure(Error::Kind::NotFound, u"%1 lists no chart called %2."_s.arg(index.text(), request.name));

    QStringList versions;
    for (const IndexEntry &entry : *entries)
        versions.append(entry.version);
    const Result<QString> version = versions.contains(request.range)
                                        ? request.range
                                        : chooseVersion(request.range, versions, u"The chart "_s + request.name);
    return version.and_then([&](const QString &chosen) {
        const IndexEntry &entry = entries->at(versions.indexOf(chosen));
        const QString url = QUrl(base).resolved(QUrl(entry.url)).toString(QUrl::FullyEncoded);
        // Some indexes point into a registry, as oci://HOST/NAME:TAG.
        if (url.startsWith(u"oci://"))
            return remotes.get({Remote::Kind::Image, url.section(u':', 0, -2), url.section(u':', -1), chartLayerType});
        return remotes.get({Remote::Kind::Archive, url, entry.digest});
    });
}

} // namespace

Result<QList<IndexEntry>> entriesInIndex(const QByteArray &index, const QString &chart)
{
    if (index.contains("\nentries:\n") && !index.contains(chart.toUtf8()))
        return {};
    auto documents = Yaml::readFirst(partAbout(index, chart), Yaml::Numbers::AsText);
    // The part may use an anchor from elsewhere.
    if (!documents)
        documents = Yaml::readFirst(index, Yaml::Numbers::AsText);
    if (!documents || !documents->value(0).value.toObject().contains(u"entries"))
        return failure(Error::Kind::Rejected, u"It is not the index of a Helm repository."_s);
    QList<IndexEntry> entries;
    for (const QJsonValue entry : documents->value(0).value[u"entries"][chart].toArray())
        entries.append({entry[u"version"].toString(), entry[u"urls"][0].toString(), entry[u"digest"].toString()});
    return entries;
}

Result<SourceTreePtr> fetchChart(const ChartRequest &request, Remotes &remotes)
{
    const QString base = request.repository.endsWith(u'/') ? request.repository : request.repository + u'/';
    const Result<Fetched> chart =
        base.startsWith(u"oci://") ? fromRegistry(request, base, remotes) : fromIndex(request, base, remotes);
    return chart.transform([](const Fetched &archive) { return archive.tree; });
}

} // namespace Pilothouse::Flux
