#include "app/cli/checkout.h"

#include "app/features/kustomizationsfeature.h"
#include "controllers/kustomizations/checkout/entries.h"
#include "controllers/kustomizations/postbuild/variablefile.h"
#include "core/base/files.h"

#include "core/base/text.h"
#include <QDir>

namespace Pilothouse {
namespace {

QString folderAround(const QList<Flux::EntryFolder> &entries)
{
    QString folder = entries.first().path;
    for (const Flux::EntryFolder &entry : entries) {
        while (!Flux::isWithin(entry.path, folder))
            folder = Flux::parentPath(folder);
    }
    return folder;
}

Result<Flux::Checkout> narrowedToOneCluster(const Flux::Checkout &checkout, const Flux::Target &target,
                                            const StopToken &stop)
{
    const QList<Flux::EntryFolder> entries = entriesOfferedBy(checkout, stop);
    if (entries.isEmpty())
        return checkout;
    const auto asTyped = [&](const QString &path) {
        return QDir::cleanPath(Flux::childPath(target.entry, Flux::pathBelow(path, checkout.entry)));
    };
    if (entries.size() > 1 && (entries.first().isDeclared || areSeveralClusters(checkout, entries, stop))) {
        QStringList paths;
        for (const Flux::EntryFolder &entry : entries)
            paths.append(asTyped(entry.path));
        return failure(Error::Kind::BadInput, u"%1 holds several clusters."_s.arg(target.entry),
                       u"Name one of them:\n  "_s + paths.join(u"\n  "));
    }
    const QString entry = folderAround(entries);
    if (target.root.isEmpty())
        return checkout.withEntry(entry, stop);
    return Flux::Checkout::open({asTyped(entry), target.root, target.sourceFolders}, stop);
}

Result<Flux::TextMap> variablesGivenIn(const Arguments &arguments)
{
    Flux::TextMap variables;
    for (const QString &path : arguments.values(varFileFlag)) {
        const auto parse = [&path](const QByteArray &bytes) {
            return Flux::variablesIn(*Flux::fileHolding(bytes, path));
        };
        const Result<Flux::TextMap> more = readFile(path).and_then(parse);
        if (!more)
            return more;
        variables.insert(*more);
    }
    return Flux::parseSuppliedVariables(arguments.values(varFlag)).transform([&variables](const Flux::TextMap &more) {
        variables.insert(more);
        return variables;
    });
}

Result<CheckoutOptions> checkoutOptionsFor(const QString &entry, const Arguments &arguments)
{
    if (const Result<> given = arguments.refuseEmpty({repoFlag, rootFlag, baseFlag, clusterObjectsFlag, varFileFlag});
        !given)
        return failure(given.error());
    const auto variables = variablesGivenIn(arguments);
    if (!variables)
        return failure(variables.error());
    const auto sources = Flux::parseSourceFolders(arguments.values(sourceFlag));
    if (!sources)
        return failure(sources.error());
    const Result<Flux::SourceFilePtr> clusterObjects = Flux::readClusterObjects(arguments.value(clusterObjectsFlag));
    if (!clusterObjects)
        return failure(clusterObjects.error());
    return CheckoutOptions{.target = {entry, arguments.value(rootFlag), *sources},
                           .variables = *variables,
                           .usesCache = !arguments.has(noCacheFlag),
                           .allowsRemoteBases = arguments.has(remoteBasesFlag),
                           .isOffline = arguments.has(offlineFlag),
                           .rendersCharts = !arguments.has(noChartsFlag),
                           .checksSchemas = !arguments.has(noSchemasFlag),
                           .clusterObjects = *clusterObjects};
}

} // namespace

Result<CheckoutOptions> CheckoutOptions::fromOperand(const Arguments &arguments)
{
    const QStringList operands = arguments.operands();
    if (operands.size() != 1 || operands.first().isEmpty())
        return arguments.wrongOperands();
    return checkoutOptionsFor(operands.first(), arguments);
}

Result<CheckoutOptions> CheckoutOptions::fromRepoFlag(const Arguments &arguments)
{
    return arguments.refuseWithout(repoFlag, {rootFlag, sourceFlag, varFlag, varFileFlag, clusterObjectsFlag})
        .and_then([&arguments] { return checkoutOptionsFor(arguments.value(repoFlag), arguments); });
}

Flux::BuildOptions CheckoutOptions::buildOptions(const TunableValues &options) const
{
    Flux::BuildOptions build = tunedBuildOptions(options);
    build.cacheFolder = usesCache ? renderCacheFolder() : QString();
    build.supplied = variables;
    build.clusterObjects = clusterObjects;
    build.rendersCharts = rendersCharts;
    build.checksSchemas = checksSchemas;
    build.allowsRemoteBases = allowsRemoteBases;
    build.fetching.isOffline = isOffline;
    if (!usesCache && !isOffline)
        build.fetching.cacheFolder.clear();
    return build;
}

Task<Result<Flux::Checkout>> openCheckout(Flux::Target target, StopToken stop)
{
    const auto open = [target, stop] {
        return Flux::Checkout::open(target, stop).and_then([&](const Flux::Checkout &whole) {
            return narrowedToOneCluster(whole, target, stop);
        });
    };
    const Result<Flux::Checkout> checkout = (co_await onWorker(open, stop)).value_or(cancelled());
    if (checkout && checkout->absolutePath(checkout->entry) != QDir(target.entry).canonicalPath())
        tell(u"The cluster's entry is %1."_s.arg(checkout->entry));
    if (checkout && checkout->isRootGuessed)
        tell(checkout->rootNote() + u" --root names another."_s);
    co_return checkout;
}

QJsonObject withLocation(QJsonObject json, const Location &location)
{
    json[u"file"] = location.file;
    json[u"line"] = location.line;
    return json;
}

QJsonArray warningsJson(const QList<Flux::Warning> &warnings)
{
    QJsonArray list;
    for (const Flux::Warning &warning : warnings)
        list.append(withLocation({{u"message"_s, warning.message}, {u"count"_s, warning.count}}, warning.location));
    return list;
}

QJsonObject commitJson(const Flux::CommitSummary &commit)
{
    return {{u"id"_s, commit.name},
            {u"author"_s, commit.author},
            {u"time"_s, timeText(commit.time)},
            {u"subject"_s, commit.subject}};
}

QString commitText(const Flux::CommitSummary &commit)
{
    const QString day = commit.time.date().toString(Qt::ISODate);
    return oneLine(u"%1 %2 %3: %4"_s.arg(commit.shortName(), day, commit.author, commit.subject), 160);
}

void showFetches(Flux::Renderer &renderer)
{
    renderer.onFetch = [](qsizetype ended, qsizetype total) {
        showPassing(ended < total ? u"Fetching: %L1 of %L2"_s.arg(ended).arg(total) : QString());
    };
}

Task<Result<Flux::Report>> renderCheckout(Flux::Target target, Flux::BuildOptions options, QString changedSince,
                                          StopToken stop)
{
    const Result<Flux::Checkout> checkout = co_await openCheckout(target, stop);
    if (!checkout)
        co_return failure(checkout.error());
    Flux::Renderer renderer(options);
    showFetches(renderer);
    Result<Flux::Report> report = co_await renderer.render(*checkout, changedSince, {}, stop);
    if (report && report->listedRows().isEmpty()) {
        co_return failure(Error::Kind::NotFound, u"No Flux Kustomization was found in %1."_s.arg(target.entry),
                          u"Name the folder that Flux was bootstrapped with, such as clusters/production."_s);
    }
    co_return report;
}

} // namespace Pilothouse
