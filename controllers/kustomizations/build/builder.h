#pragma once

#include "controllers/kustomizations/build/buildcache.h"
#include "controllers/kustomizations/build/inputs.h"
#include "controllers/kustomizations/build/options.h"
#include "controllers/kustomizations/build/output.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

/// All that the output of one Kustomization depends on.
struct Job
{
    /// Equal for two jobs of one render that would come to the same.
    [[nodiscard]] QByteArray key() const;

    KustomizationPtr kustomization;
    SourceTreePtr tree;
    QList<Manifest> variableSources;
};

/// Renders single Kustomizations, and remembers what kustomize made of each set of inputs. Safe on any thread.
class Builder
{
public:
    explicit Builder(BuildOptions options);

    [[nodiscard]] const BuildOptions &options() const { return m_options; }
    /// How often kustomize has been started.
    [[nodiscard]] int buildCount() const { return m_buildCount; }

    /// It blocks, so call it on a worker.
    Output render(const Job &job, const StopToken &stop);

private:
    Checked<Output> tryToRender(const Job &job, const StopToken &stop);
    [[nodiscard]] QByteArray keyOf(const Inputs &inputs) const;
    [[nodiscard]] bool mayHoldSecrets(const Inputs &inputs) const;

    BuildOptions m_options;
    QString m_programIdentity;
    BuildCache m_cache;
    std::once_flag m_tidying;
    std::atomic<int> m_buildCount = 0;
};

} // namespace Pilothouse::Flux
