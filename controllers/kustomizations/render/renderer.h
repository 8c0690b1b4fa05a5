#pragma once

#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/checkout/checkout.h"
#include "controllers/kustomizations/render/report.h"

#include <QThreadPool>

namespace Pilothouse::Flux {

/// Renders whole checkouts, with one kustomize per core. Kept between renders, it builds only what has changed.
class Renderer
{
public:
    /// Called now and then with the graph so far, in which what is not decided yet is pending.
    using ProgressHandler = std::function<void(const Report &)>;

    explicit Renderer(const BuildOptions &options);

    [[nodiscard]] const Builder &builder() const { return *m_builder; }

    /// With a Git ref in \a changedSince, only what differs from it is rendered.
    Task<Result<Report>> render(Checkout checkout, QString changedSince, ProgressHandler onProgress, StopToken stop);

    /// The same entry as the Git ref \a ref has it.
    Task<Result<Report>> renderAt(QString ref, Checkout checkout, StopToken stop);

private:
    std::shared_ptr<Builder> m_builder;
    QThreadPool m_pool;
};

} // namespace Pilothouse::Flux
