#pragma once

#include "controllers/kustomizations/charts/chart.h"
#include "controllers/kustomizations/kustomize/stage.h"
#include "controllers/kustomizations/specs/helmrelease.h"
#include "controllers/kustomizations/specs/options.h"

namespace Pilothouse::Flux {

/// What a chart comes to.
struct ChartObjects
{
    static ChartObjects fromBytes(const QByteArray &bytes);
    [[nodiscard]] QByteArray toBytes() const;

    QList<Manifest> crds; ///< From its crds/ folders.
    QList<Manifest> templated;
};

/// All that `helm template` is given, besides the chart and the values.
QStringList helmArguments(const HelmRelease &release, const Chart &chart, const QStringList &apis,
                          const BuildOptions &options);

/// Runs the real helm on a private copy of one chart. It blocks, so use it on a worker.
class Helm
{
public:
    Helm(ChartPtr chart, const BuildOptions &options);

    /// The values go through a pipe. If the chart fails, the error is Failed, and holds all that helm said.
    Result<ChartObjects> render(const QStringList &arguments, const QJsonObject &values, const StopToken &stop);

private:
    ChartPtr m_chart;
    const BuildOptions &m_options;
    std::optional<Stage> m_stage; ///< Made when first needed.
};

} // namespace Pilothouse::Flux
