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
    OutputPtr find(const ReleaseJob &job) { return find(signatureOf(job)); }
    OutputPtr find(const SetJob &job) { return find(signatureOf(job)); }

    void keep(const Job &job, const OutputPtr &output);
    void keep(const ReleaseJob &job, const OutputPtr &output);
    void keep(const SetJob &job, const OutputPtr &output);

private:
    /// All of a job but its files. An output names lines, so it matters where each thing is written.
    struct Signature
    {
        QByteArray key;
        QList<Origin> origins;
        QList<QList<FieldPath>> secretFields = {};

        bool operator==(const Signature &) const = default;
    };

    static Signature signatureOf(const Job &job);
    static Signature signatureOf(const ReleaseJob &job);
    static Signature signatureOf(const SetJob &job);

    OutputPtr find(const Signature &signature);
    void keep(const Signature &signature, const OutputPtr &output);

    Memo<std::pair<Signature, OutputPtr>> m_outputs{512};
};

} // namespace Pilothouse::Flux
