#include "controllers/kustomizations/render/renderer.h"

#include "controllers/kustomizations/render/jobs.h"
#include "controllers/kustomizations/survey/selection.h"

#include <QElapsedTimer>

namespace Pilothouse::Flux {
namespace {

constexpr Duration shortestSurveyInterval = 150ms;
/// Surveys may take this share of one core while builds are queued.
constexpr int surveyIntervalFactor = 10;

} // namespace

Renderer::Renderer(const BuildOptions &options)
    : m_givenOptions(options)
    , m_builder(std::make_shared<Builder>(options))
    , m_fetcher(options.fetching)
{
}

void Renderer::forgetFetches()
{
    m_fetcher.forget();
    m_outputCache = std::make_shared<OutputCache>();
}

Task<Result<Renderer::WorldPtr>> Renderer::discover(Checkout checkout, QString ref, StopToken stop)
{
    if (m_givenOptions.kustomize.isEmpty())
        co_return failure(Error::Kind::NotInstalled, u"kustomize was not found."_s,
                          u"Install version 5, and put it on PATH."_s);
    const auto readOptions = [checkout] { return SharedOptions::of(checkout); };
    const Result<SharedOptions> shared = (co_await onWorker(readOptions, stop)).value_or(cancelled());
    if (!shared)
        co_return failure(shared.error());
    if (const BuildOptions options = shared->appliedTo(m_givenOptions); options != m_builder->options()) {
        m_builder = std::make_shared<Builder>(options);
        m_outputCache = std::make_shared<OutputCache>();
    }

    const auto read = [checkout = shared->appliedTo(checkout), ref, builder = m_builder, cache = m_outputCache,
                       ofCluster = clusterCrds + shared->clusterObjects, stop] {
        const Result<Checkout> side = ref.isEmpty() ? Result<Checkout>(checkout) : checkout.at(ref, stop);
        return side.transform([&](const Checkout &files) {
            auto world = std::make_shared<World>(World::discover(files, *builder, ofCluster, stop));
            world->earlier = cache;
            return world;
        });
    };
    co_return (co_await onWorker(read, stop)).value_or(cancelled());
}

Task<Result<Report>> Renderer::render(Checkout checkout, QString changedSince, ProgressHandler onProgress,
                                      StopToken stop)
{
    const Result<WorldPtr> world = co_await discover(checkout, {}, stop);
    if (!world)
        co_return failure(world.error());

    Extent extent;
    if (!changedSince.isEmpty()) {
        const Result<WorldPtr> base = co_await discover(checkout, changedSince, stop);
        if (!base)
            co_return failure(base.error());
        const Extent probe{.isProbe = true};
        const std::optional<Stocktaking> before = co_await settle(*base, probe, {}, stop);
        const std::optional<Stocktaking> after = co_await settle(*world, probe, {}, stop);
        if (!before || !after)
            co_return cancelled();
        extent.unchanged = findUnchanged(before->survey, after->survey, (*world)->catalog);
        extent.apis = after->survey.apis;
    }

    std::optional<Stocktaking> last = co_await settle(*world, extent, onProgress, stop);
    if (!last)
        co_return cancelled();
    co_return last->report;
}

Task<Result<Report>> Renderer::renderSide(Checkout checkout, QString ref, StopToken stop)
{
    co_return (co_await takeStock(checkout, ref, stop)).transform([](const Stocktaking &stock) {
        return stock.report;
    });
}

Task<Result<Renderer::Stocktaking>> Renderer::takeStock(Checkout checkout, QString ref, StopToken stop)
{
    const Result<WorldPtr> world = co_await discover(checkout, ref, stop);
    if (!world)
        co_return failure(world.error());
    const Extent everything{.resumes = true};
    std::optional<Stocktaking> last = co_await settle(*world, everything, {}, stop);
    if (!last)
        co_return cancelled();
    last->catalog = (*world)->catalog;
    co_return *last;
}

Task<Result<Survey>> Renderer::tryOut(Checkout checkout, Extent extent, StopToken stop)
{
    checkout.tree = extent.trial.appliedTo(checkout.tree);
    for (SourceTreePtr &tree : checkout.outsideTrees)
        tree = extent.trial.appliedTo(tree);
    const Result<WorldPtr> world = co_await discover(checkout, {}, stop);
    if (!world)
        co_return failure(world.error());
    const std::optional<Stocktaking> last = co_await settle(*world, extent, {}, stop);
    co_return last ? Result<Survey>(last->survey) : cancelled();
}

Task<std::optional<Renderer::Stocktaking>> Renderer::settle(WorldPtr world, Extent extent, ProgressHandler onProgress,
                                                            StopToken stop)
{
    Jobs jobs(m_builder, m_outputCache, m_fetcher, m_pool, stop);
    jobs.onFetch = [this](qsizetype ended, qsizetype total) {
        if (onFetch)
            onFetch(ended, total);
    };
    const QDeadlineTimer silenceEnd(silence);
    const auto reporter = std::make_shared<Reporter>(m_reporter);
    for (;;) {
        const bool isWatched = onProgress && silenceEnd.hasExpired();
        QElapsedTimer surveying;
        surveying.start();
        const qsizetype known = jobs.endedCount();
        const auto survey = [world, extent, builder = m_builder, outputs = jobs.outputs(), fetches = jobs.fetches(),
                             reporter, isWatched, stop] {
            world->useFetched(fetches, extent.trial);
            Stocktaking stock{Survey::of(*world, extent, outputs, stop)};
            if (stock.survey.wanted.isEmpty() && !extent.trial.original && !stop.stop_requested())
                stock.report = reporter->finalReportOf(stock.survey, *world, *builder, stop);
            else if (isWatched && !stop.stop_requested())
                stock.report = reporter->glimpseOf(stock.survey, *world);
            return stock;
        };
        std::optional<Stocktaking> stock = co_await onWorker(survey, stop);
        if (!stock || stop.stop_requested())
            co_return std::nullopt;
        if (stock->survey.wanted.isEmpty()) {
            m_reporter = *reporter;
            co_return stock;
        }
        jobs.start(stock->survey.wanted);
        if (isWatched)
            onProgress(stock->report);
        const Duration interval =
            std::max(shortestSurveyInterval, Duration(surveying.elapsed() * surveyIntervalFactor));
        const QDeadlineTimer latest = onProgress && !isWatched ? silenceEnd : QDeadlineTimer(QDeadlineTimer::Forever);
        if (!co_await jobs.advance(known, interval, latest, stop))
            co_return std::nullopt;
    }
}

} // namespace Pilothouse::Flux
