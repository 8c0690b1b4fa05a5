#pragma once

#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/checkout/checkout.h"
#include "controllers/kustomizations/checkout/sharedoptions.h"
#include "controllers/kustomizations/fetch/fetcher.h"
#include "controllers/kustomizations/render/reporter.h"

#include <QThreadPool>

namespace Pilothouse::Flux {

/// Renders whole checkouts, with one kustomize or helm per core. Kept between renders, it redoes only what has changed.
class Renderer
{
public:
    /// Called now and then with the graph so far, in which what is not decided yet is pending.
    using ProgressHandler = std::function<void(const Report &)>;

    /// A render with all that has gone into it. Only its report may be shown.
    struct Stocktaking
    {
        Survey survey;
        Report report = {};
        Catalog catalog = {};
    };

    explicit Renderer(const BuildOptions &options);

    [[nodiscard]] const Builder &builder() const { return *m_builder; }

    /// With a Git ref in \a changedSince, only what differs from it is rendered.
    Task<Result<Report>> render(Checkout checkout, QString changedSince, ProgressHandler onProgress, StopToken stop);
    /// One side of a diff: with what is suspended too, and as the Git ref \a ref has it, unless that is empty.
    Task<Result<Report>> renderSide(Checkout checkout, QString ref, StopToken stop);
    Task<Result<Stocktaking>> takeStock(Checkout checkout, QString ref, StopToken stop);
    /// With the edit that \a extent has as its trial.
    Task<Result<Survey>> tryOut(Checkout checkout, Extent extent, StopToken stop);
    /// The next render asks the servers again what a tag, a branch or a range stands for, and reuses no output.
    void forgetFetches();

    /// Is told how many fetches of a render have ended, and how many there are so far.
    std::function<void(qsizetype, qsizetype)> onFetch;
    /// How long a render may take before it tells of its progress, which costs as much as its final report does.
    Duration silence{};
    /// For the kinds whose CRDs the checkout lacks.
    QList<Manifest> clusterCrds;

private:
    using WorldPtr = std::shared_ptr<World>;

    /// Takes up the checkout's shared options, and discovers it as \a ref has it, unless that is empty.
    Task<Result<WorldPtr>> discover(Checkout checkout, QString ref, StopToken stop);
    /// Surveys and builds in turn, until a survey lacks nothing. No value if it is stopped.
    Task<std::optional<Stocktaking>> settle(WorldPtr world, Extent extent, ProgressHandler onProgress, StopToken stop);

    BuildOptions m_givenOptions;
    std::shared_ptr<Builder> m_builder;
    std::shared_ptr<OutputCache> m_outputCache = std::make_shared<OutputCache>();
    Reporter m_reporter;
    SourceFetcher m_fetcher;
    QThreadPool m_pool;
};

} // namespace Pilothouse::Flux
