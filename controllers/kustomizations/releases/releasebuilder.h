#pragma once

#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/charts/chart.h"
#include "controllers/kustomizations/releases/values.h"

namespace Pilothouse::Flux {

/// All that the output of one HelmRelease depends on.
struct ReleaseJob
{
    /// Equal for two jobs that would come to the same, in whichever render.
    [[nodiscard]] QByteArray key() const;

    HelmReleasePtr release;
    ChartPtr chart;
    QList<ValuesInput> inputs;
    QStringList apis;
};

/// Renders releases of one chart, with the options and the cache of \a builder. It hands over each job's output, by
/// its index, as soon as there is one. It blocks, so call it on a worker.
void renderReleases(const std::shared_ptr<Builder> &builder, const QList<ReleaseJob> &jobs,
                    const std::function<void(qsizetype, Output)> &deliver, const StopToken &stop);

} // namespace Pilothouse::Flux
