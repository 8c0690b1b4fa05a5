#include "controllers/kustomizations/charts/chartfinder.h"

#include "controllers/kustomizations/remote/helmrepository.h"
#include "controllers/kustomizations/remote/semver.h"
#include "controllers/kustomizations/source/digest.h"

namespace Pilothouse::Flux {

/// A HelmChart's spec, wherever it is written. It is empty for a chartRef to any other kind.
struct ChartFinder::Request
{
    [[nodiscard]] std::unexpected<Error> blame(const Error &error, const QString &key = {}) const
    {
        return failure(blamed(error, origin, key.isEmpty() ? field : field + u'.' + key));
    }

    QJsonObject spec;
    Origin origin;
    QString field;
};

namespace {

constexpr qsizetype metadataDigits = 12;

bool isFaultOfRequest(const Error &error)
{
    return error.kind == Error::Kind::NotFound || error.kind == Error::Kind::BadInput;
}

} // namespace

QList<ObjectId> ChartFinder::sourcesOf(const HelmRelease &release, const SourceDefinitions &definitions)
{
    QList<ObjectId> ids{release.source.value_or(ObjectId())};
    if (ids.first().type == helmChartKind && definitions.contains(ids.first())) {
        if (const std::optional<ObjectId> behind =
                FluxObject(helmChartKind, definitions.value(ids.first()).json).source)
            ids.append({behind->type, ids.first().namespaceName, behind->name});
    }
    return ids;
}

FoundChart ChartFinder::find(const HelmRelease &release, const SourceDefinitions &definitions, Sources &sources)
{
    const QList<ObjectId> ids = sourcesOf(release, definitions);
    Request request{release.spec[u"chart"][u"spec"].toObject(), release.origin, u"spec.chart.spec"_s};
    if (ids.size() > 1) {
        const Manifest helmChart = definitions.value(ids.first());
        request = {helmChart.json[u"spec"].toObject(), helmChart.origin, u"spec"_s};
    } else if (release.spec.contains(u"chartRef")) {
        request.field = u"spec.chartRef"_s;
    }

    const ObjectId &id = ids.last();
    if (id.type == helmRepositoryKind && sources.isRemote(id, definitions))
        return fromHelmRepository(request, definitions.value(id), sources.remotes());
    FoundChart found{id, sources.resolve(id, definitions)};
    if (!found.source.tree) {
        const bool isFetching = found.source.state == State::Pending;
        found.chart = failure(isFetching ? Error::Kind::Cancelled : Error::Kind::Failed, found.source.message);
    } else if (request.spec.isEmpty()) {
        found.chart = fromArtifact(request, found.source, sources.remotes());
    } else {
        found.chart = fromFolder(request, found.source, sources.remotes());
    }
    return found;
}

FoundChart ChartFinder::fromHelmRepository(const Request &request, const Manifest &repository, Remotes &remotes)
{
    const QJsonValue spec = repository.json[u"spec"];
    const QString range = scalarText(request.spec[u"version"]);
    const ChartRequest wanted{spec[u"url"].toString(), request.spec[u"chart"].toString(),
                              range.isEmpty() ? u"*"_s : range, spec[u"insecure"].toBool()};
    const QByteArray key = (Digest() << wanted.repository << wanted.name << wanted.range).result();
    const Result<SourceTreePtr> package =
        m_packages.contains(key) ? m_packages.value(key) : fetchChart(wanted, remotes);
    if (package || !isAwaited(package.error()))
        m_packages.insert(key, package);

    const QString address = u"It is %1."_s.arg(Remote{.url = wanted.repository}.text());
    FoundChart found{repository.id, {.message = address, .location = repository.origin.start}};
    if (package) {
        const QString folder = folderOfPackagedChart(**package).value_or(QString());
        found.chart = withValuesFiles({*package, folder, true}, request, folder, remotes);
    } else if (isFaultOfRequest(package.error())) {
        const bool isOfName = range.isEmpty() || package.error().message.contains(u"lists no chart");
        found.chart = request.blame(package.error(), isOfName ? u"chart"_s : u"version"_s);
    } else {
        found.chart = failure(package.error());
        found.source.state = isAwaited(package.error()) ? State::Pending : State::Failed;
        found.source.message = package.error().message;
        found.source.location = repository.origin.of(u"spec.url"_s);
    }
    return found;
}

Result<ChartPtr> ChartFinder::fromFolder(const Request &request, const Source &source, Remotes &remotes)
{
    const QString written = request.spec[u"chart"].toString();
    ChartRecipe recipe{.tree = source.tree, .path = confinedPath(written), .isInCheckout = source.revision.isEmpty()};
    if (!source.tree->contains(recipe.path))
        return request.blame(errorAt(u"The chart %1 %2."_s.arg(written, source.tree->whyAbsent(recipe.path))),
                             u"chart"_s);
    // A checkout is no commit yet. Zeros keep it from differing from its base for that alone.
    if (request.spec[u"reconcileStrategy"] == "Revision"_L1)
        recipe.buildMetadata << source.revision.section(u':', -1).leftJustified(metadataDigits, u'0', true);
    return withValuesFiles(recipe, request, {}, remotes);
}

Result<ChartPtr> ChartFinder::fromArtifact(const Request &request, const Source &source, Remotes &remotes)
{
    const bool isFetched = !source.revision.isEmpty();
    ChartRecipe recipe{source.tree, folderOfPackagedChart(*source.tree).value_or(QString()), isFetched, !isFetched};
    if (isFetched)
        recipe.buildMetadata << source.revision.section(u':', -1).left(metadataDigits);
    const Result<ChartPtr> chart = assembled(recipe, remotes);
    if (!chart)
        return request.blame(chart.error());
    const std::optional<Version> tag = Version::parse(QString(source.tag).replace(u'_', u'+'));
    if (tag && tag != Version::parse((*chart)->version)) {
        const QString message = u"The tag %1 holds version %2 of the chart, which Flux refuses."_s;
        return request.blame(errorAt(message.arg(source.tag, (*chart)->version.section(u'+', 0, 0))));
    }
    return chart;
}

Result<ChartPtr> ChartFinder::withValuesFiles(ChartRecipe recipe, const Request &request, const QString &folder,
                                              Remotes &remotes)
{
    const QStringList written = stringsOf(request.spec[u"valuesFiles"]);
    for (int index = 0; const QString &name : written) {
        const QString path = childPath(folder, confinedPath(name));
        const QString key = u"valuesFiles[%1]"_s.arg(index++);
        if (recipe.tree->file(path))
            recipe.valuesFiles.append(path);
        else if (!request.spec[u"ignoreMissingValuesFiles"].toBool())
            return request.blame(errorAt(u"The values file %1 %2."_s.arg(name, recipe.tree->whyAbsent(path))), key);
    }
    // The HelmChart's generation.
    if (!written.isEmpty())
        recipe.buildMetadata << u"1"_s;
    const Result<ChartPtr> chart = assembled(recipe, remotes);
    return chart ? chart : request.blame(chart.error(), u"chart"_s);
}

Result<ChartPtr> ChartFinder::assembled(const ChartRecipe &recipe, Remotes &remotes)
{
    const QByteArray key = recipe.key();
    if (!m_charts.contains(key)) {
        const auto share = [](Chart chart) { return std::make_shared<const Chart>(std::move(chart)); };
        m_charts.insert(key, Chart::of(recipe, remotes).transform(share));
    }
    return m_charts.value(key);
}

void ChartFinder::forgetAwaited()
{
    m_charts.removeIf([](const auto entry) { return !entry.value() && isAwaited(entry.value().error()); });
}

} // namespace Pilothouse::Flux
