#include "controllers/kustomizations/build/builder.h"

#include "controllers/kustomizations/build/diagnosis.h"
#include "controllers/kustomizations/build/generator.h"
#include "controllers/kustomizations/build/kustomize.h"
#include "controllers/kustomizations/build/postbuild.h"
#include "controllers/kustomizations/build/schemaneed.h"
#include "controllers/kustomizations/source/digest.h"

#include <QFileInfo>

namespace Pilothouse::Flux {

QByteArray Job::key() const
{
    Digest digest;
    digest << kustomization->fingerprint << reinterpret_cast<qint64>(tree.get());
    for (const Manifest &source : variableSources)
        digest << source.id.text() << compactJson(source.json);
    return digest.result();
}

Builder::Builder(BuildOptions options)
    : m_options(std::move(options))
    , m_cache(m_options.cacheFolder)
{
    const QFileInfo program(m_options.kustomize);
    m_programIdentity = u"%1 %2"_s.arg(program.size()).arg(program.lastModified().toMSecsSinceEpoch());
}

Output Builder::render(const Job &job, const StopToken &stop)
{
    const Checked<Output> output = tryToRender(job, stop);
    return output ? *output : Output{.failure = output.error()};
}

Checked<Output> Builder::tryToRender(const Job &job, const StopToken &stop)
{
    const Checked<BuildFile> top = buildFileFor(*job.kustomization, *job.tree, m_options.profile);
    if (!top)
        return std::unexpected(top.error());
    const Inputs inputs = Inputs::of(*top, *job.tree, m_options.allowsRemoteBases);
    if (inputs.fault)
        return std::unexpected(*inputs.fault);

    const QByteArray key = keyOf(inputs);
    const std::optional<QByteArray> known = m_cache.find(key);
    if (!known) {
        ++m_buildCount;
        std::call_once(m_tidying, [this] {
            removeAbandonedStages();
            m_cache.prune();
        });
    }
    const Checked<QByteArray> built =
        known ? *known : runKustomize(inputs, canSkipSchema(inputs) ? Schema::Empty : Schema::BuiltIn, m_options, stop);
    const auto objects = built.and_then([&inputs](const QByteArray &text) { return BuiltObject::allIn(text, inputs); });
    if (!objects)
        return std::unexpected(objects.error());

    // A remote base can change while nothing here does.
    if (!known && !inputs.hasRemoteBase) {
        const auto isPlainSecret = [](const BuiltObject &object) { return !plainSecretsOf(object.manifest).isEmpty(); };
        const bool isSecret = mayHoldSecrets(inputs) || std::ranges::any_of(*objects, isPlainSecret);
        m_cache.store(key, *built, isSecret ? BuildCache::Keep::InMemory : BuildCache::Keep::OnDiskToo);
    }
    return postBuild(*objects, *job.kustomization, job.variableSources, inputs, m_options);
}

QByteArray Builder::keyOf(const Inputs &inputs) const
{
    const BuildFile &top = inputs.buildFiles.first();
    Digest digest;
    digest << m_programIdentity << top.path << compactJson(top.fields);
    for (const auto &[path, file] : inputs.files.asKeyValueRange())
        digest << path << file->digest();
    return digest.result();
}

/// Replacements can copy a Secret's value anywhere, and a parent can substitute one into its child's spec.
bool Builder::mayHoldSecrets(const Inputs &inputs) const
{
    const QByteArray spec = compactJson(inputs.buildFiles.first().fields);
    const auto isInSpec = [&spec](QString value) {
        const QByteArray member = compactJson({{u""_s, value.remove(u'\n')}});
        const QByteArray escaped = member.sliced(std::size("{\"\":\"") - 1).chopped(2);
        return !escaped.isEmpty() && spec.contains(escaped);
    };
    return m_options.showsSecrets || std::ranges::any_of(m_options.supplied, isInSpec)
           || !plainSecretsIn(inputs).isEmpty();
}

} // namespace Pilothouse::Flux
