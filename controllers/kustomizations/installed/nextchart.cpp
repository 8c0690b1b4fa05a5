#include "controllers/kustomizations/installed/nextchart.h"

#include "controllers/kustomizations/apply/sources/artifacts.h"
#include "controllers/kustomizations/charts/chartfinder.h"
#include "controllers/kustomizations/fetch/fetcher.h"
#include "controllers/kustomizations/releases/releasebuilder.h"

namespace Pilothouse::Flux {
namespace {

/// All that is needed to find one chart. Only one worker at a time has it.
struct ChartSearch
{
    Result<ChartPtr> attempt(const Fetches &fetches)
    {
        Sources &all = sources ? *sources : sources.emplace(checkout);
        all.useFetched(fetches);
        finder.forgetAwaited();
        Result<ChartPtr> chart = packaged ? Chart::of(*packaged, all.remotes()).transform([](const Chart &made) {
            return std::make_shared<const Chart>(made);
        })
                                          : finder.find(*release, definitions, all).chart;
        lacking = all.remotes().lacking;
        return chart;
    }

    HelmReleasePtr release;
    Checkout checkout{.folder = {}, .tree = std::make_shared<const SourceTree>()};
    SourceDefinitions definitions = {};
    std::optional<ChartRecipe> packaged = {};
    std::optional<Sources> sources = {};
    ChartFinder finder = {};
    QSet<Remote> lacking = {};
};

/// Flux brings a release's own HelmChart up to date only as it reconciles, which a suspended one does not.
bool isChartAskedFor(const QJsonObject &helmChart, const HelmRelease &release)
{
    const QJsonValue wanted = release.spec[u"chart"][u"spec"];
    const QJsonValue spec = helmChart[u"spec"];
    return spec[u"chart"] == wanted[u"chart"]
           && spec[u"version"].toString(u"*"_s) == wanted[u"version"].toString(u"*"_s)
           && spec[u"valuesFiles"] == wanted[u"valuesFiles"]
           && spec[u"sourceRef"][u"name"] == wanted[u"sourceRef"][u"name"];
}

Task<Result<>> prepare(ChartSearch *search, Cluster *cluster, qint64 maxMebibytes, StopToken stop)
{
    const HelmRelease &release = *search->release;
    const ObjectId source = release.source.value_or(ObjectId());
    const Result<QJsonObject> definition = co_await cluster->fetch(source, stop);
    if (!definition)
        co_return failure(definition.error());
    search->definitions.add(Manifest(*definition));

    std::optional<ObjectId> package = release.spec.contains(u"chartRef") ? release.source : std::nullopt;
    if (release.helmChart
        && isChartAskedFor((co_await cluster->fetch(*release.helmChart, stop)).value_or(QJsonObject()), release))
        package = release.helmChart;
    if (!package && source.type == helmRepositoryKind)
        co_return {};

    Artifacts artifacts(*cluster, maxMebibytes);
    const Result<Revision> artifact = co_await artifacts.of(package.value_or(source), stop);
    if (artifact && package) {
        search->packaged = {artifact->tree, folderOfPackagedChart(*artifact->tree).value_or(QString()), true};
        if (source.type == ociRepositoryKind)
            search->packaged->buildMetadata << artifact->name.section(u':', -1).left(12);
    } else if (artifact) {
        const QString folder = u"/artifact"_s;
        search->checkout.sourceFolders.insert(source, folder);
        search->checkout.outsideTrees.insert(folder, artifact->tree);
    }
    co_return {};
}

Task<Result<ChartPtr>> chartOf(HelmReleasePtr release, Cluster *cluster, FetchOptions options, StopToken stop)
{
    const auto search = std::make_shared<ChartSearch>(release);
    if (const Result<> prepared = co_await prepare(search.get(), cluster, options.maxMebibytes, stop); !prepared)
        co_return failure(prepared.error());
    SourceFetcher fetcher(options);
    Fetches fetches;
    while (true) {
        const auto attempt = [search, fetches] { return search->attempt(fetches); };
        const Result<ChartPtr> chart = (co_await onWorker(attempt, stop)).value_or(cancelled());
        if (chart || stop.stop_requested() || search->lacking.isEmpty())
            co_return chart;
        for (const Remote &remote : std::as_const(search->lacking)) {
            const Result<Fetched> answer = co_await fetcher.fetch(remote, stop);
            fetches.insert(remote, answer);
        }
    }
}

QStringList apisServedBy(const Discovery &discovery)
{
    QStringList apis;
    for (const ApiResource &resource : discovery.known())
        apis << resource.apiVersion() << resource.apiVersion() + u'/' + resource.type.kind;
    apis.removeDuplicates();
    return apis;
}

} // namespace

Task<Result<Row>> renderInCluster(Cluster *cluster, Manifest release, QList<ValuesInput> inputs, BuildOptions options,
                                  StopToken stop)
{
    const auto spec = std::make_shared<const HelmRelease>(RenderedObject{release});
    const Result<ChartPtr> chart = co_await chartOf(spec, cluster, options.fetching, stop);
    if (!chart)
        co_return failure(chart.error());

    const Request version{.path = {u"version"_s}, .retries = 1};
    options.kubeVersion = (co_await cluster->client().getJson(version, stop))
                              .value_or(QJsonObject())
                              .value(u"gitVersion")
                              .toString(options.kubeVersion);
    options.cacheFolder.clear();
    const ReleaseJob job{spec, *chart, inputs,
                         (*chart)->asksForApis ? apisServedBy(cluster->discovery()) : QStringList()};
    const auto render = [job, options, stop] {
        OutputPtr output;
        const auto keep = [&output](qsizetype, Output made) {
            output = std::make_shared<const Output>(std::move(made));
        };
        renderReleases(std::make_shared<Builder>(options), {job}, keep, stop);
        return output;
    };
    Row row{{release.id, State::Ready}};
    row.output = (co_await onWorker(render, stop)).value_or(nullptr);
    if (!row.output)
        co_return cancelled();
    if (const std::optional<Error> &fault = row.output->failure)
        co_return failure(*fault);
    row.installation = spec->installation;
    row.installation->chart = (*chart)->name;
    row.installation->version = (*chart)->version;
    row.installation->appVersion = (*chart)->appVersion;
    row.warnings = row.output->warnings;
    co_return row;
}

} // namespace Pilothouse::Flux
