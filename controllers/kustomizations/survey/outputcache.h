#pragma once

#include "controllers/kustomizations/releases/releasebuilder.h"
#include "controllers/kustomizations/resourcesets/setbuilder.h"

namespace Pilothouse::Flux {

/// What the jobs of earlier renders came to, for those that have not changed since. It is in memory only, since
/// outputs hold secret values. It serves one set of options, and is safe on any thread.
class OutputCache
{
public:
    /// Null if the job has to be run.
    OutputPtr find(const Job &job);
    OutputPtr find(const ReleaseJob &job) { return find(signatureOf(job), nullptr); }
    OutputPtr find(const SetJob &job) { return find(signatureOf(job), nullptr); }

    void keep(const Job &job, const OutputPtr &output);
    void keep(const ReleaseJob &job, const OutputPtr &output);
    void keep(const SetJob &job, const OutputPtr &output);

private:
    /// All of a job but the files of its source. An output names lines, so it matters where each thing is written.
    struct Signature
    {
        ObjectId producer;
        QByteArray key;
        QList<Origin> origins;
        QList<QList<FieldPath>> secretFields = {};

        bool operator==(const Signature &) const = default;
    };

    struct Version
    {
        Signature signature;
        OutputPtr output;
    };

    static Signature signatureOf(const Job &job);
    static Signature signatureOf(const ReleaseJob &job);
    static Signature signatureOf(const SetJob &job);

    /// With a \a tree, the output's footprint must hold in that.
    OutputPtr find(const Signature &signature, const SourceTree *tree);
    void keep(const Signature &signature, const OutputPtr &output);

    QMutex m_mutex;
    QHash<ObjectId, QList<Version>> m_versions; ///< Of each producer, with the last one used first.
};

} // namespace Pilothouse::Flux
