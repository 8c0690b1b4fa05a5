#include "controllers/kustomizations/survey/makers.h"

#include "controllers/kustomizations/charts/apiversions.h"
#include "controllers/kustomizations/resourcesets/setinputs.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxMakerDepth = 8;
constexpr qsizetype maxProducers = 40'000;

QStringList apisToTell(const HelmRelease &release, const Chart &chart, const QSet<QString> &served,
                       const BuildOptions &options)
{
    if (!chart.asksForApis)
        return {};
    const QSet<QString> groups =
        chart.mentionedGroups + apiGroupsMentionedIn(QString::fromUtf8(compactJson(release.spec)));
    return builtInKindApis() + apisFor(groups, served) + options.apiVersions;
}

/// The chart's schema would refuse many an edit that is made only to be traced.
ReleaseJob asTrial(ReleaseJob job, const FileEdit &edit)
{
    HelmRelease release = *job.release;
    release.checksValues = false;
    job.release = std::make_shared<const HelmRelease>(release);
    Chart chart = *job.chart;
    for (SourceFilePtr &file : chart.files) {
        if (edit.isOf(file)) {
            file = edit.edited;
            chart.digest += file->digest();
        }
    }
    job.chart = std::make_shared<const Chart>(chart);
    return job;
}

bool isSuspended(const Survey::Maker &maker)
{
    return maker.release ? maker.release->suspended : FluxObject(resourceSetKind, maker.object.json).suspended;
}

} // namespace

Makers::Makers(World &world, const Extent &extent, const Outputs &outputs, Survey &survey)
    : m_world(world)
    , m_extent(extent)
    , m_outputs(outputs)
    , m_survey(survey)
{
    survey.apis = extent.apis;
    for (const Manifest &object : std::as_const(world.clusterObjects))
        addApisShownBy(object, survey.apis);
}

void Makers::note(const RenderedObject &object, const Row &producer)
{
    const ObjectId &id = object.id;
    if (producer.id.type != helmReleaseKind)
        addApisShownBy(object, m_survey.apis);
    if (const std::optional<ObjectId> secret = secretPromisedBy(object))
        promise(*secret, id, producer);
    if (originalOf(object))
        promise(id, producer.id, producer);

    const bool isRelease = id.type == helmReleaseKind && m_world.options.rendersCharts;
    if ((!isRelease && id.type != resourceSetKind) || m_survey.makers.contains(id))
        return;
    Maker &maker = m_survey.makers[id];
    maker.id = id;
    maker.location = object.origin.start;
    maker.object = object;
    maker.parent = producer.isMaker() ? producer.parent : producer.id;
    if (producer.isMaker()) {
        maker.maker = producer.id;
        maker.depth = m_survey.makers[producer.id].depth + 1;
    }
    if (isRelease) {
        maker.release = std::make_shared<const HelmRelease>(object);
        maker.installation = maker.release->installation;
        const QJsonValue kubeconfig = maker.release->spec[u"kubeConfig"];
        maker.remoteCluster =
            kubeconfig[u"secretRef"][u"name"].toString(kubeconfig[u"configMapRef"][u"name"].toString());
    }
    maker.isDormant = m_extent.resumes && (producer.isDormant || isSuspended(maker));
    m_open.append(id);
}

void Makers::promise(const ObjectId &object, const ObjectId &maker, const Row &producer)
{
    m_survey.promised.insert(object, {maker, producer.isMaker() ? producer.parent : producer.id});
}

QList<ObjectId> Makers::advance(WaitFor waitFor)
{
    const auto mayGoOn = [&] {
        m_survey.wanted.remotes = m_world.sources.remotes().lacking;
        return waitFor == WaitFor::Everything || m_survey.wanted.isQuiet();
    };
    if (m_open.isEmpty() || !mayGoOn())
        return {};
    m_isGuessing = waitFor >= WaitFor::RequiredObjects && !m_survey.wanted.isEmpty();
    // Every chart is found before any is started, since the CRDs of one are among the API versions of the others.
    for (const ObjectId &id : std::as_const(m_open)) {
        if (Maker &maker = m_survey.makers[id]; maker.depth > maxMakerDepth)
            fail(maker,
                 errorAt(u"Releases and sets make each other more than %1 deep."_s.arg(maxMakerDepth), maker.location));
        else if (isSuspended(maker) && !m_extent.resumes)
            close(maker, State::Suspended, u"suspended"_s);
        else if (m_extent.unchanged.contains(id))
            close(maker, State::Skipped);
        else if (!maker.release)
            startSet(maker, waitFor);
        else if (!maker.chart)
            findChart(maker, waitFor);
    }
    const auto isReadySet = [this](const ObjectId &id) { return m_survey.makers[id].state == State::Ready; };
    // What a set has just made comes first.
    if (mayGoOn() && std::ranges::none_of(m_decided, isReadySet)) {
        for (const ObjectId &id : std::as_const(m_open)) {
            if (Maker &maker = m_survey.makers[id]; maker.isOpen && maker.chart)
                startRelease(maker, waitFor);
        }
    }
    m_open.removeIf([this](const ObjectId &id) { return !m_survey.makers[id].isOpen; });
    return std::exchange(m_decided, {});
}

void Makers::findChart(Maker &maker, WaitFor waitFor)
{
    const HelmRelease &release = *maker.release;

    if (const std::optional<Error> &slip = release.slip) {
        fail(maker, *slip);
        return;
    }
    const SourceDefinitions &definitions = m_survey.sourceDefinitions;
    Sources &sources = m_world.sources;
    const QList<ObjectId> needed = ChartFinder::sourcesOf(release, definitions);
    // A source's file may not be what its Kustomization makes of it.
    const auto isCertain = [&](const ObjectId &id) {
        return sources.isRemote(id, definitions) ? m_survey.published.contains(id) : sources.knows(id, definitions);
    };
    if (waitFor != WaitFor::Nothing && !std::ranges::all_of(needed, isCertain))
        return;
    ownerOf(maker).makersNeed += needed;

    const FoundChart &found = maker.chart.emplace(m_world.charts.find(release, definitions, sources));
    const Source &source = found.source;
    if (found.chart) {
        const Chart &chart = **found.chart;
        m_survey.apis += chart.providedApis;
        InstalledRelease &installation = maker.installation.emplace(release.installation);
        installation.chart = chart.name;
        installation.version = chart.version;
        installation.appVersion = chart.appVersion;
    } else if (isAwaited(found.chart.error())) {
        close(maker, State::Pending);
    } else if (source.isMissing) {
        const QString message = u"Its source %1 was not found.%2 %3"_s.arg(
            found.sourceId.text(), definitions.suggestionFor(found.sourceId), source.message);
        fail(maker,
             errorAt(message, release.origin.exactly(release.spec.contains(u"chart") ? u"spec.chart.spec.sourceRef"_s
                                                                                     : u"spec.chartRef"_s)));
    } else if (isFailing(source.state)) {
        close(maker, State::Blocked);
    } else if (source.state == State::Skipped) {
        close(maker, State::Skipped,
              u"Not rendered, for want of its source %1. %2"_s.arg(found.sourceId.text(), source.message));
        maker.output = std::make_shared<const Output>(Output{.failure = errorAt(maker.message)});
    } else {
        fail(maker, found.chart.error());
    }
}

void Makers::startRelease(Maker &maker, WaitFor waitFor)
{
    const ChartPtr chart = maker.chart.value_or(FoundChart()).chart.value_or(nullptr);
    if (chart->asksForApis && waitFor == WaitFor::Everything)
        return;
    ReleaseJob job{maker.release, chart, {}, apisToTell(*maker.release, *chart, m_survey.apis, m_world.options)};
    for (const ValuesReference &reference : maker.release->valuesFrom) {
        if (const auto published = m_survey.published.constFind(reference.id); published != m_survey.published.cend())
            job.inputs.append({published->manifest});
        else if (waitFor >= WaitFor::RequiredObjects)
            job.inputs.append(lastResortFor(reference.id));
        else
            return;
        const ValuesInput &input = job.inputs.last();
        if (!input.object && input.promisedBy.isEmpty() && !reference.isOptional && waitFor != WaitFor::Nothing)
            return;
        ownerOf(maker).makersNeed.append(reference.id);
    }
    maker.inputs = job.inputs;
    if (m_extent.trial.original)
        job = asTrial(job, m_extent.trial);
    const QByteArray key = job.key();
    ownerOf(maker).ingredients += key;
    if (m_extent.isProbe)
        close(maker, State::Skipped);
    else if (!take(maker, outputAmong(m_outputs, m_world, key, job)))
        m_survey.wanted.releases.append({key, job});
}

ValuesInput Makers::lastResortFor(const ObjectId &id) const
{
    if (const auto supplied = m_world.clusterObjects.constFind(id); supplied != m_world.clusterObjects.cend())
        return {RenderedObject{*supplied}};
    // A file counts for nothing once its owner has been rendered, and has not emitted it.
    const Indexed indexed = m_world.catalog.index.value(id);
    if (const std::optional<ObjectId> &owner = indexed.owner;
        owner && m_survey.entries.value(*owner).state != State::Ready) {
        if (indexed.definition.isGenerated)
            return {.promisedBy = u"Kustomization "_s + owner->name};
        return {RenderedObject{indexed.definition}};
    }
    const ObjectId maker = m_survey.promised.value(id).maker;
    return {.promisedBy = maker.name.isEmpty() ? QString() : maker.type.kind + u' ' + maker.name};
}

void Makers::startSet(Maker &maker, WaitFor waitFor)
{
    const QJsonValue json = maker.object.json;
    SetJob job{maker.object, {}};
    if (!json[u"spec"][u"inputsFrom"].toArray().isEmpty()) {
        if (waitFor == WaitFor::Everything)
            return;
        QMap<ObjectId, Manifest> providers;
        for (const Survey::Published &published : std::as_const(m_survey.published))
            providers.insert(published.manifest.id, published.manifest);
        // Only a cluster's has exported its inputs.
        providers.insert(m_world.clusterObjects);
        providers.removeIf([&maker](const auto entry) { return !takesInputsFrom(maker.object, entry.value()); });
        if (providers.isEmpty() && waitFor == WaitFor::AnyProvider)
            return;
        job.providers = providers.values();
        ownerOf(maker).makersNeed += providers.keys();
    }
    const QByteArray key = job.key();
    ownerOf(maker).ingredients += key;
    if (!take(maker, outputAmong(m_outputs, m_world, key, job)))
        m_survey.wanted.sets.append({key, job});
}

bool Makers::take(Maker &maker, const OutputPtr &output)
{
    if (!output) {
        close(maker, State::Pending);
        return false;
    }
    maker.output = output;
    const auto isMaker = [](const RenderedObject &object) { return isMakerKind(object.id.type); };
    const qsizetype total = m_survey.makers.size() + m_survey.entries.size() + output->children.size()
                            + std::ranges::count_if(output->objects, isMaker);
    if (const std::optional<Error> &fault = output->failure)
        fail(maker, *fault);
    else if (total > maxProducers)
        fail(maker,
             errorAt(u"With what it makes, there would be more than %L1 Kustomizations, releases and sets."_s.arg(
                         maxProducers),
                     maker.location));
    else
        close(maker, State::Ready, u"Rendered %1."_s.arg(counted(output->objects.size(), u"object"_s)));
    return true;
}

void Makers::fail(Maker &maker, const Error &cause)
{
    close(maker, State::Pending);
    if (!m_isGuessing)
        maker.fail(State::Failed, cause);
    ownerOf(maker).ingredients += cause.message.toUtf8();
}

void Makers::close(Maker &maker, State state, const QString &message)
{
    maker.isOpen = false;
    maker.state = state;
    maker.message = message;
    m_decided.append(maker.id);
}

Survey::Entry &Makers::ownerOf(const Maker &maker)
{
    return m_survey.entries[maker.parent.value_or(ObjectId())];
}

std::optional<ObjectId> originalOf(const Manifest &object)
{
    if (object.id.type != configMapKind && object.id.type != secretKind)
        return std::nullopt;
    const QJsonValue metadata = object.json[u"metadata"];
    const QString path = metadata[u"annotations"][QString(resourceSetKind.group + u"/copyFrom"_s)].toString();
    if (path.isEmpty())
        return std::nullopt;
    return ObjectId{object.id.type, path.section(u'/', 0, 0), path.section(u'/', 1)};
}

} // namespace Pilothouse::Flux
