#include "controllers/kustomizations/render/renderer.h"

#include "controllers/kustomizations/render/concealment.h"
#include "controllers/kustomizations/render/crosschecks.h"
#include "controllers/kustomizations/render/explain.h"
#include "controllers/kustomizations/render/selection.h"

#include <QElapsedTimer>
#include <QFutureWatcher>
#include <QPromise>

namespace Pilothouse::Flux {
namespace {

constexpr Duration shortestSurveyInterval = 150ms;
/// Surveys may take this share of one core while builds are queued.
constexpr int surveyIntervalFactor = 10;
/// The jobs of one lot may share a process. Beyond this that saves little more.
constexpr qsizetype largestLot = 24;

/// What stays the same through one render. Only one worker at a time has it.
struct World
{
    Sources sources;
    Catalog catalog = {};
    SecretVariables secretVariables = {};
};

using WorldPtr = std::shared_ptr<World>;

struct Round
{
    Survey survey;
    Report report = {};
};

WorldPtr discover(const Checkout &checkout, Builder &builder, const StopToken &stop)
{
    const auto world = std::make_shared<World>(Sources(checkout, stop));
    world->catalog = Catalog::discover(checkout, world->sources, &builder, stop);
    world->secretVariables.readFrom(*checkout.tree);
    for (const SourceTreePtr &tree : checkout.outsideTrees)
        world->secretVariables.readFrom(*tree);
    return world;
}

Round takeStock(World &world, const Extent &extent, const Outputs &outputs, Builder &builder, bool isWatched,
                const StopToken &stop)
{
    Round round{Survey::of(world.catalog, extent, outputs, world.sources, stop)};
    if (stop.stop_requested())
        return round;
    const bool isSettled = round.survey.wanted.isEmpty();
    for (Survey::Entry &entry : round.survey.entries) {
        const Kustomization &own = *entry.kustomization;
        if (isSettled && !own.isImplied)
            entry.definition = wiped(Manifest(own.json, own.origin), false);
    }
    if ((isWatched || isSettled) && !builder.options().showsSecrets)
        conceal(round.survey, world.secretVariables);
    for (const Survey::Entry &entry : std::as_const(round.survey.entries)) {
        if (isSettled && entry.output && !builder.options().showsSecrets)
            builder.keepOnDisk(*entry.output);
    }
    const bool isFinal = isSettled && !extent.isProbe;
    if (isWatched || isFinal)
        round.report = explain(round.survey, world.catalog, world.sources);
    if (isFinal)
        crossCheck(round.report, stop);
    return round;
}

/// The jobs of one render, on the pool. They are stopped when it goes.
class Jobs
{
public:
    Jobs(std::shared_ptr<Builder> builder, QThreadPool &pool, const StopToken &stop)
        : m_builder(std::move(builder))
        , m_pool(pool)
        , m_scope(stop)
    {
    }

    [[nodiscard]] const Outputs &outputs() const { return m_outputs; }

    /// Deals the new ones out in lots, enough of them to keep every core busy to the end.
    void start(QList<KeyedJob> wanted)
    {
        wanted.removeIf([this](const KeyedJob &job) { return m_started.contains(job.first); });
        const qsizetype cores = m_pool.maxThreadCount();
        const qsizetype lotsPerCore = 1 + (wanted.size() / (cores * largestLot));
        QList<QList<KeyedJob>> lots(std::min(wanted.size(), cores * lotsPerCore));
        for (qsizetype i = 0; i < wanted.size(); ++i) {
            m_started.insert(wanted[i].first);
            lots[i % lots.size()].append(wanted[i]);
        }
        for (const QList<KeyedJob> &lot : std::as_const(lots))
            startLot(lot);
    }

    /// Returns once there are more than \a known outputs, and either a core is about to idle or \a interval is up.
    Task<bool> advance(qsizetype known, Duration interval, StopToken stop)
    {
        const QDeadlineTimer deadline(interval);
        const auto isRunningDry = [this] { return m_started.size() - m_outputs.size() <= m_pool.maxThreadCount(); };
        while (!stop.stop_requested() && (m_outputs.size() == known || (!isRunningDry() && !deadline.hasExpired()))) {
            Wakeup wakeup(stop);
            m_waiter = &wakeup;
            co_await wakeup;
            m_waiter = nullptr;
        }
        co_return !stop.stop_requested();
    }

private:
    void startLot(const QList<KeyedJob> &lot)
    {
        const auto promise = std::make_shared<QPromise<OutputPtr>>();
        auto *watcher = new QFutureWatcher<OutputPtr>(&m_context);
        QObject::connect(watcher, &QFutureWatcherBase::resultReadyAt, watcher, [this, watcher, lot](int index) {
            m_outputs.insert(lot[index].first, watcher->resultAt(index));
            // Queued, because the render may end there, and take the watcher with it.
            QMetaObject::invokeMethod(&m_context, [this] { wake(); }, Qt::QueuedConnection);
        });
        watcher->setFuture(promise->future());
        m_pool.start([builder = m_builder, lot, promise, stop = m_scope.token()] {
            QList<Job> jobs;
            for (const auto &[key, job] : lot)
                jobs.append(job);
            const auto deliver = [&promise](qsizetype index, Output output) {
                promise->addResult(std::make_shared<const Output>(std::move(output)), static_cast<int>(index));
            };
            promise->start();
            builder->render(jobs, deliver, stop);
            promise->finish();
        });
    }

    void wake()
    {
        if (m_waiter)
            m_waiter->wake();
    }

    std::shared_ptr<Builder> m_builder;
    QThreadPool &m_pool;
    QSet<QByteArray> m_started;
    Outputs m_outputs;
    Wakeup *m_waiter = nullptr;
    QObject m_context;
    Scope m_scope;
};

/// Surveys and builds in turn, until a survey lacks nothing. No value if it is stopped.
Task<std::optional<Round>> settle(WorldPtr world, Extent extent, std::shared_ptr<Builder> builder, QThreadPool &pool,
                                  Renderer::ProgressHandler onProgress, StopToken stop)
{
    Jobs jobs(builder, pool, stop);
    for (;;) {
        QElapsedTimer surveying;
        surveying.start();
        const qsizetype known = jobs.outputs().size();
        const auto work = [world, extent, builder, outputs = jobs.outputs(), isWatched = bool(onProgress), stop] {
            return takeStock(*world, extent, outputs, *builder, isWatched, stop);
        };
        std::optional<Round> round = co_await onWorker(work, stop);
        if (!round || round->survey.wanted.isEmpty())
            co_return round;
        jobs.start(round->survey.wanted);
        if (onProgress)
            onProgress(round->report);
        const Duration interval =
            std::max(shortestSurveyInterval, Duration(surveying.elapsed() * surveyIntervalFactor));
        if (!co_await jobs.advance(known, interval, stop))
            co_return std::nullopt;
    }
}

} // namespace

Renderer::Renderer(const BuildOptions &options)
    : m_builder(std::make_shared<Builder>(options))
{
}

Task<Result<Report>> Renderer::render(Checkout checkout, QString changedSince, ProgressHandler onProgress,
                                      StopToken stop)
{
    if (m_builder->options().kustomize.isEmpty())
        co_return failure(Error::Kind::NotInstalled, u"kustomize was not found."_s,
                          u"Install version 5, and put it on PATH."_s);
    const auto read = [builder = m_builder, stop](const Checkout &any) { return discover(any, *builder, stop); };
    const auto readCheckout = [read, checkout] { return read(checkout); };
    const std::optional<WorldPtr> world = co_await onWorker(readCheckout, stop);
    if (!world)
        co_return cancelled();

    Extent extent;
    if (!changedSince.isEmpty()) {
        const auto readBase = [read, checkout, changedSince, stop] {
            return checkout.at(changedSince, stop).transform(read);
        };
        const Result<WorldPtr> base = (co_await onWorker(readBase, stop)).value_or(cancelled());
        if (!base)
            co_return failure(base.error());
        const Extent probe{.isProbe = true};
        const std::optional<Round> before = co_await settle(*base, probe, m_builder, m_pool, {}, stop);
        const std::optional<Round> after = co_await settle(*world, probe, m_builder, m_pool, {}, stop);
        if (!before || !after)
            co_return cancelled();
        extent.only = selectChanged(before->survey, after->survey, (*world)->catalog);
    }
    std::optional<Round> round = co_await settle(*world, extent, m_builder, m_pool, onProgress, stop);
    if (!round)
        co_return cancelled();
    co_return round->report;
}

Task<Result<Report>> Renderer::renderAt(QString ref, Checkout checkout, StopToken stop)
{
    const auto read = [checkout, ref, stop] { return checkout.at(ref, stop); };
    const Result<Checkout> past = (co_await onWorker(read, stop)).value_or(cancelled());
    if (!past)
        co_return failure(past.error());
    co_return co_await render(*past, {}, {}, stop);
}

} // namespace Pilothouse::Flux
