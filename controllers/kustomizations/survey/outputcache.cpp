#include "controllers/kustomizations/survey/outputcache.h"

#include "controllers/kustomizations/source/digest.h"

namespace Pilothouse::Flux {
namespace {

/// Both sides of a diff, and one more so that a new edit does not push the base out.
constexpr qsizetype mostVersions = 3;

} // namespace

OutputPtr OutputCache::find(const Job &job)
{
    return job.remoteBases ? nullptr : find(signatureOf(job), job.tree.get());
}

void OutputCache::keep(const Job &job, const OutputPtr &output)
{
    if (output->footprint && !job.kustomization->isImplied)
        keep(signatureOf(job), output);
}

void OutputCache::keep(const ReleaseJob &job, const OutputPtr &output)
{
    if (!output->isMakeshift)
        keep(signatureOf(job), output);
}

void OutputCache::keep(const SetJob &job, const OutputPtr &output)
{
    if (!output->failure)
        keep(signatureOf(job), output);
}

OutputCache::Signature OutputCache::signatureOf(const Job &job)
{
    Signature signature{job.kustomization->id,
                        job.kustomization->fingerprint + job.variablesDigest() + (job.isProbe ? "probe" : ""),
                        {job.kustomization->origin}};
    for (const Manifest &source : job.variableSources)
        signature.origins.append(source.origin);
    return signature;
}

OutputCache::Signature OutputCache::signatureOf(const ReleaseJob &job)
{
    const HelmRelease &release = *job.release;
    Digest key;
    key << job.key() << static_cast<qint64>(release.checksValues) << job.chart->schemaLack.value_or(Error()).message;
    // A fault in a template is told with the path of its file.
    for (const SourceFilePtr &file : job.chart->isInCheckout ? job.chart->files : QMap<QString, SourceFilePtr>())
        key << file->origin();
    Signature signature{release.id, key.result(), {release.origin}, {release.secretValueFields}};
    for (const ValuesInput &input : job.inputs) {
        const RenderedObject object = input.object.value_or(RenderedObject());
        signature.origins.append(object.origin);
        signature.secretFields.append(object.secretFields);
    }
    return signature;
}

OutputCache::Signature OutputCache::signatureOf(const SetJob &job)
{
    Signature signature{
        job.set.id, job.key() + digestOf(compactJson(job.set.unmasked)), {job.set.origin}, {job.set.secretFields}};
    for (const Manifest &provider : job.providers)
        signature.origins.append(provider.origin);
    return signature;
}

OutputPtr OutputCache::find(const Signature &signature, const SourceTree *tree)
{
    const auto fits = [&](const Version &version) {
        return version.signature == signature && (!tree || version.output->footprint->holdsIn(*tree));
    };
    const QMutexLocker lock(&m_mutex);
    QList<Version> &versions = m_versions[signature.producer];
    const auto found = std::ranges::find_if(versions, fits);
    if (found == versions.end())
        return nullptr;
    versions.move(found - versions.begin(), 0);
    return versions.first().output;
}

void OutputCache::keep(const Signature &signature, const OutputPtr &output)
{
    const QMutexLocker lock(&m_mutex);
    QList<Version> &versions = m_versions[signature.producer];
    versions.prepend({signature, output});
    if (versions.size() > mostVersions)
        versions.removeLast();
}

} // namespace Pilothouse::Flux
