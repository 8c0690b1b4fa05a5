#include "controllers/kustomizations/survey/outputcache.h"

#include "controllers/kustomizations/source/digest.h"

namespace Pilothouse::Flux {
namespace {

/// A guess, since measuring would cost as much as the cache saves.
constexpr qsizetype bytesOfAnObject = 8192;

} // namespace

OutputPtr OutputCache::find(const Job &job)
{
    OutputPtr output = job.remoteBases ? nullptr : find(signatureOf(job));
    return output && output->footprint->holdsIn(*job.tree) ? output : nullptr;
}

void OutputCache::keep(const Job &job, const OutputPtr &output)
{
    if (output->footprint && !job.kustomization->isImplied)
        keep(signatureOf(job), output);
}

void OutputCache::keep(const ReleaseJob &job, const OutputPtr &output)
{
    // Helm may have run out of time, also in the run that tells which fields are secret.
    if (!output->failure && (output->plainSecrets.isEmpty() || output->warnings.isEmpty()))
        keep(signatureOf(job), output);
}

void OutputCache::keep(const SetJob &job, const OutputPtr &output)
{
    if (!output->failure)
        keep(signatureOf(job), output);
}

OutputCache::Signature OutputCache::signatureOf(const Job &job)
{
    Signature signature{job.kustomization->fingerprint + job.variablesDigest() + (job.isProbe ? "probe" : ""),
                        {job.kustomization->origin}};
    for (const Manifest &source : job.variableSources)
        signature.origins.append(source.origin);
    return signature;
}

OutputCache::Signature OutputCache::signatureOf(const ReleaseJob &job)
{
    const HelmRelease &release = *job.release;
    Signature signature{job.key() + (release.checksValues ? "checked" : "") + (job.chart->schemaLack ? "lack" : ""),
                        {release.origin},
                        {release.secretValueFields}};
    for (const ValuesInput &input : job.inputs) {
        const RenderedObject object = input.object.value_or(RenderedObject());
        signature.origins.append(object.origin);
        signature.secretFields.append(object.secretFields);
    }
    return signature;
}

OutputCache::Signature OutputCache::signatureOf(const SetJob &job)
{
    Signature signature{job.key() + digestOf(compactJson(job.set.unmasked)), {job.set.origin}, {job.set.secretFields}};
    for (const Manifest &provider : job.providers)
        signature.origins.append(provider.origin);
    return signature;
}

OutputPtr OutputCache::find(const Signature &signature)
{
    const auto kept = m_outputs.find(signature.key);
    return kept && kept->first == signature ? kept->second : nullptr;
}

void OutputCache::keep(const Signature &signature, const OutputPtr &output)
{
    const qsizetype read = output->footprint ? output->footprint->byteCount() : 0;
    m_outputs.keep(signature.key, {signature, output}, read + (output->objects.size() * bytesOfAnObject));
}

} // namespace Pilothouse::Flux
