#pragma once

#include "controllers/kustomizations/builder/buildcache.h"
#include "controllers/kustomizations/kustomize/kustomize.h"
#include "controllers/kustomizations/postbuild/postbuild.h"
#include "controllers/kustomizations/postbuild/secretvariables.h"
#include "controllers/kustomizations/sops/decrypter.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

/// All that the output of one Kustomization depends on.
struct Job
{
    /// Equal for two jobs of one render that would come to the same.
    [[nodiscard]] QByteArray key() const;
    [[nodiscard]] QByteArray variablesDigest() const;
    /// All that kustomize would read, as it is in the source.
    [[nodiscard]] Result<Inputs> inputs(const Profile &profile) const;
    /// The source with the remote bases.
    [[nodiscard]] SourceTree files() const;

    KustomizationPtr kustomization;
    SourceTreePtr tree;
    QList<Manifest> variableSources;
    bool isProbe = false; ///< Only the digest of its inputs is wanted, unless it may emit something that others need.
    SourceTreePtr remoteBases = {};
};

/// Renders Kustomizations, and remembers what kustomize made of each set of inputs. Safe on any thread.
class Builder
{
public:
    explicit Builder(BuildOptions options);

    [[nodiscard]] const BuildOptions &options() const { return m_options; }
    [[nodiscard]] BuildCache &cache() { return m_cache; }
    /// How many builds kustomize has been given, and in how many processes.
    [[nodiscard]] int buildCount() const { return m_buildCount; }
    [[nodiscard]] int processCount() const { return m_processCount; }
    /// How often helm has been run.
    [[nodiscard]] int chartCount() const { return m_chartCount; }
    void noteChart();

    /// Hands over each job's output, by its index, as soon as there is one. It blocks, so call it on a worker.
    void render(const QList<Job> &jobs, const std::function<void(qsizetype, Output)> &deliver, const StopToken &stop);
    /// Builds and charts stay in memory until this is called, since only a whole render tells which values are secret.
    void keepOnDisk(const Output &output);
    /// It remembers those of the last tree.
    SecretVariables secretVariablesOf(const SourceTreePtr &tree);

private:
    /// A job whose inputs are known, and allowed.
    struct Build
    {
        qsizetype index = 0;
        Inputs inputs;
        QByteArray key;
        FootprintPtr footprint;
        std::optional<Result<QList<BuiltObject>>> objects = {};
    };

    Result<Inputs> inputsOf(Job job, const std::shared_ptr<Footprint> &footprint, const StopToken &stop);
    Output finish(const Build &build, const Job &job, const StopToken &stop);
    /// Leaves without objects those that have to be built alone after all.
    void runTogether(const QList<Build *> &batch, const StopToken &stop);
    /// Likewise leaves it without if it cannot be split, or a part fails: only the whole gives the right error.
    void runInParts(Build &build, const Job &job, const StopToken &stop);
    /// From the cache, or else from a process of its own.
    Result<QList<BuiltObject>> builtOnce(const Inputs &inputs, Schema schema, const StopToken &stop);
    void noteProcess();
    void tidyOnce();

    [[nodiscard]] QByteArray keyOf(const Inputs &inputs) const;

    BuildOptions m_options;
    QString m_programIdentity;
    BuildCache m_cache;
    Decrypter m_decrypter;
    QMutex m_scanning;
    std::weak_ptr<const SourceTree> m_scannedTree;
    SecretVariables m_secretVariables;
    std::once_flag m_tidying;
    std::atomic<int> m_buildCount = 0;
    std::atomic<int> m_processCount = 0;
    std::atomic<int> m_chartCount = 0;
};

} // namespace Pilothouse::Flux
