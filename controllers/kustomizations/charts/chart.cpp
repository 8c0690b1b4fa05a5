#include "controllers/kustomizations/charts/chart.h"

#include "controllers/kustomizations/charts/apiversions.h"
#include "controllers/kustomizations/charts/valuesschema.h"
#include "controllers/kustomizations/fetch/archive.h"
#include "controllers/kustomizations/remote/helmrepository.h"
#include "controllers/kustomizations/source/digest.h"
#include "core/base/memo.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

using ChartFiles = QMap<QString, SourceFilePtr>;

/// Helm's own limit.
constexpr qint64 maxChartMebibytes = 100;
constexpr int maxNestedArchives = 1000;
const QString chartFile = u"Chart.yaml"_s;

QJsonObject metadataIn(const SourceFilePtr &file)
{
    const auto read = [](const QByteArray &bytes) { return Yaml::readFirst(bytes, Yaml::Numbers::AsText); };
    return file ? file->bytes().and_then(read).value_or(QList<Yaml::Document>()).value(0).value.toObject()
                : QJsonObject();
}

void addFolder(ChartFiles &files, const QString &place, const SourceTree &tree, const QString &folder)
{
    for (const QString &path : tree.entriesOf(folder)) {
        const QString inChart = childPath(place, baseName(path));
        if (tree.isFolder(path))
            addFolder(files, inChart, tree, path);
        else
            files.insert(inChart, tree.file(path));
    }
}

Result<> addPackage(ChartFiles &files, const QString &place, const SourceTree &package)
{
    const std::optional<QString> folder = folderOfPackagedChart(package);
    if (!folder)
        return failure(Error::Kind::BadInput, u"The archive holds no Chart.yaml."_s);
    addFolder(files, place, package, *folder);
    return {};
}

Result<> addArchive(ChartFiles &files, const QString &place, const SourceFile &archive)
{
    const auto unpack = [&archive](const QByteArray &bytes) {
        return unpackAs(archive.origin(), bytes, maxChartMebibytes);
    };
    return archive.bytes().and_then(unpack).and_then(
        [&](const SourceTree &tree) { return addPackage(files, place, tree); });
}

qint64 sizeOf(const ChartFiles &files)
{
    qint64 size = 0;
    for (const SourceFilePtr &file : files)
        size += file->bytes().value_or(QByteArray()).size();
    return size;
}

/// So that their schemas and CRDs can be seen.
Result<> unpackDependencies(ChartFiles &files)
{
    static const QRegularExpression packed(uR"(\A(charts/[^/]+/)*charts/[^/_.][^/]*\.tgz\z)"_s);
    for (int count = 0; count < maxNestedArchives && sizeOf(files) <= maxChartMebibytes << 20; ++count) {
        const QStringList archives = files.keys().filter(packed);
        if (archives.isEmpty())
            return {};
        const QString &path = archives.first();
        const SourceFilePtr archive = files.take(path);
        if (const Result<> added = addArchive(files, path + u".unpacked"_s, *archive); !added)
            return failure(Error::Kind::BadInput, u"%1: %2"_s.arg(path, added.error().message));
    }
    return failure(Error::Kind::BadInput, u"The chart unpacks to more than %1 MiB."_s.arg(maxChartMebibytes));
}

QStringList namesOfSubcharts(const ChartFiles &files)
{
    static const QRegularExpression subchart(uR"(\Acharts/[^/]+/Chart\.yaml\z)"_s);
    QStringList names;
    for (const QString &path : files.keys().filter(subchart))
        names.append(metadataIn(files.value(path)).value(u"name").toString());
    return names;
}

Result<> addDependency(ChartFiles &files, const QJsonValue &dependency, const ChartRecipe &recipe, Remotes &remotes)
{
    const QString name = dependency[u"name"].toString();
    const QString repository = dependency[u"repository"].toString();
    const QString place = u"charts/dependency-%1"_s.arg(files.size());
    if (repository.startsWith(u"file://")) {
        const std::optional<QString> folder = resolvePath(recipe.path, repository.sliced(7));
        if (!folder || !recipe.tree->file(childPath(*folder, chartFile)))
            return failure(Error::Kind::NotFound, u"There is no chart at %1 in the source."_s.arg(repository));
        addFolder(files, place, *recipe.tree, *folder);
        return {};
    }
    if (!repository.contains(u"://"))
        return failure(Error::Kind::NotFound, u"It is not in charts/, and its repository is not an address."_s);
    return fetchChart({repository, name, dependency[u"version"].toString(u"*"_s)}, remotes)
        .and_then([&](const SourceTreePtr &package) { return addPackage(files, place, *package); });
}

/// It goes on past a fault, so that all of them are fetched at once.
Result<> addMissingDependencies(ChartFiles &files, const ChartRecipe &recipe, Remotes &remotes)
{
    QJsonArray dependencies;
    for (const QString &name : {u"Chart.lock"_s, chartFile, u"requirements.lock"_s, u"requirements.yaml"_s}) {
        if (dependencies.isEmpty())
            dependencies = metadataIn(files.value(name)).value(u"dependencies").toArray();
    }
    const QStringList present = namesOfSubcharts(files);
    QSet<QStringList> fetched;
    Result<> outcome;
    for (const QJsonValue dependency : std::as_const(dependencies)) {
        const QString name = dependency[u"name"].toString();
        // One chart may be there under several aliases, in one version or in several.
        const QStringList identity{name, dependency[u"version"].toString(), dependency[u"repository"].toString()};
        if (present.contains(name) || fetched.contains(identity))
            continue;
        fetched.insert(identity);
        const Result<> added = addDependency(files, dependency, recipe, remotes);
        if (added || !outcome)
            continue;
        // It is no fault of the chart's own source.
        const Error::Kind kind = isAwaited(added.error()) ? added.error().kind : Error::Kind::BadInput;
        outcome = failure(kind, u"The chart needs %1. %2"_s.arg(name, added.error().message));
        if (const SourceFilePtr metadata = files.value(chartFile); recipe.isInCheckout)
            outcome.error().location = metadata->manifests().value(0).origin.of(u"dependencies"_s);
    }
    return outcome;
}

Result<> replaceValues(ChartFiles &files, const ChartRecipe &recipe)
{
    QJsonObject values;
    for (const QString &path : recipe.valuesFiles) {
        const SourceFilePtr file = recipe.tree->file(path);
        if (const std::optional<Error> fault = file->parseFault())
            return failureAt(u"The values file is not valid YAML: "_s + fault->message, fault->location,
                             Error::Kind::BadInput);
        values = mergedValues(values, file->documents()->value(0).value.toObject());
    }
    files.insert(u"values.yaml"_s, fileHolding(compactJson(values), {}));
    return {};
}

Result<ChartFiles> filesOf(const ChartRecipe &recipe, Remotes &remotes)
{
    ChartFiles files;
    const SourceFilePtr archive = recipe.tree->file(recipe.path);
    if (const Result<> added = archive ? addArchive(files, {}, *archive) : Result<>(); !added)
        return failure(Error::Kind::BadInput, added.error().message);
    if (!archive)
        addFolder(files, {}, *recipe.tree, recipe.path);
    if (!files.contains(chartFile))
        return failure(Error::Kind::NotFound,
                       u"There is no Chart.yaml in %1."_s.arg(recipe.path.isEmpty() ? u"./"_s : recipe.path));
    for (const SourceFilePtr &file : std::as_const(files)) {
        if (!file->bytes())
            return failure(Error::Kind::BadInput, file->bytes().error().message);
    }
    const bool isPackaged = recipe.isPackaged || archive;
    // Helm heeds it only when it packages.
    if (isPackaged)
        files.remove(u".helmignore"_s);
    return unpackDependencies(files)
        .and_then([&] { return isPackaged ? Result<>() : addMissingDependencies(files, recipe, remotes); })
        .and_then([&] { return unpackDependencies(files); })
        .and_then([&] { return recipe.valuesFiles.isEmpty() ? Result<>() : replaceValues(files, recipe); })
        .transform([&files] { return files; });
}

TemplateTraits traitsOf(const Chart &chart)
{
    static const QRegularExpression ofInterest(uR"((\A|/)(templates/|crds/|values\.yaml\z))"_s);
    static const QRegularExpression random(
        uR"(\b(rand[A-Z]\w+|uuidv4|gen[A-Z]\w+|htpasswd|bcrypt|shuffle|encryptAES)\b|[{(=]-? *now\b)"_s);
    // Every save asks again. Never freed, since a worker may still be at it during the exit.
    static auto &remembered = *new Memo<TemplateTraits>(4);
    if (const std::optional<TemplateTraits> known = remembered.find(chart.digest))
        return *known;

    TemplateTraits traits;
    for (const auto &[path, file] : chart.files.asKeyValueRange()) {
        if (!path.contains(ofInterest))
            continue;
        const QString text = file->text();
        const QSet<QString> provided = apisOfCrdsIn(text);
        traits.providedApis += provided;
        if (!provided.isEmpty() && !text.contains(u"{{"))
            continue;
        traits.asksForApis = traits.asksForApis || text.contains(u"APIVersions");
        traits.mayBeRandom = traits.mayBeRandom || text.contains(random);
        traits.mentionedGroups += apiGroupsMentionedIn(text);
    }
    remembered.keep(chart.digest, traits, 0);
    return traits;
}

QByteArray digestOfChart(const Chart &chart)
{
    Digest digest;
    for (const auto &[path, file] : chart.files.asKeyValueRange())
        digest << path << file->digest();
    for (const auto &[path, bytes] : chart.schemaFiles.asKeyValueRange())
        digest << path << bytes;
    return digest.result();
}

} // namespace

QByteArray ChartRecipe::key() const
{
    // The checkout or the fetcher keeps each tree for the whole render, so its address names it.
    Digest digest;
    digest << reinterpret_cast<qint64>(tree.get()) << path << static_cast<qint64>(isPackaged);
    return (digest << buildMetadata.join(u'.') << valuesFiles.join(u'\n')).result();
}

Result<Chart> Chart::of(const ChartRecipe &recipe, Remotes &remotes)
{
    const Result<ChartFiles> files = filesOf(recipe, remotes);
    if (!files)
        return failure(files.error());
    Chart chart;
    chart.files = *files;
    chart.isInCheckout = recipe.isInCheckout;
    QJsonObject metadata = metadataIn(chart.files.value(chartFile));
    chart.name = metadata.value(u"name").toString();
    chart.version = metadata.value(u"version").toString();
    chart.appVersion = metadata.value(u"appVersion").toString();
    if (!recipe.buildMetadata.isEmpty() && !chart.version.isEmpty()) {
        chart.version = chart.version.section(u'+', 0, 0) + u'+' + recipe.buildMetadata.join(u'.');
        metadata[u"version"] = chart.version;
        chart.files.insert(chartFile, fileHolding(compactJson(metadata), chart.files.value(chartFile)->origin()));
    }

    const Result<LocalSchemas> schemas = LocalSchemas::of(chart.files, remotes);
    if (!schemas && isAwaited(schemas.error()))
        return failure(schemas.error());
    if (schemas) {
        chart.files.insert(schemas->rewritten);
        chart.schemaFiles = schemas->fetched;
    } else {
        chart.schemaLack = schemas.error();
    }
    chart.digest = digestOfChart(chart);
    static_cast<TemplateTraits &>(chart) = traitsOf(chart);
    return chart;
}

std::optional<QString> folderOfPackagedChart(const SourceTree &tree)
{
    for (const QString &folder : QStringList{QString()} + tree.entriesOf({})) {
        if (tree.file(childPath(folder, chartFile)))
            return folder;
    }
    return std::nullopt;
}

} // namespace Pilothouse::Flux
