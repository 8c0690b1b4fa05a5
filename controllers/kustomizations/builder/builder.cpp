#include "controllers/kustomizations/builder/builder.h"

#include "controllers/kustomizations/builder/batch.h"
#include "controllers/kustomizations/builder/parts.h"
#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/kustomize/schemaneed.h"
#include "controllers/kustomizations/kustomize/stage.h"
#include "controllers/kustomizations/programs/program.h"
#include "controllers/kustomizations/sops/decryption.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "controllers/kustomizations/specs/helmrelease.h"
#include "core/base/parallel.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// Raise it with each change to BuiltObject::toBytes().
constexpr qint64 cacheFormat = 2;

bool mayBeNeededByOthers(const Definition &definition, const BuildOptions &options)
{
    const GroupKind &type = definition.id.type;
    return type == kustomizationKind || type.group == sourceGroup || type == artifactGeneratorKind
           || type.group == resourceSetKind.group
           || (options.rendersCharts && (type == helmReleaseKind || type == crdKind || secretPromisedBy(definition)))
           || ((type == configMapKind || type == secretKind) && !definition.hasHashInName);
}

Output outputLacking(const QList<RemoteBase> &bases)
{
    const QString message = u"%1 is a remote base, which a local apply fetches only with --allow-remote-bases."_s;
    const Remote first{.url = bases.first().url};
    return {.failure = errorAt(message.arg(first.text()), bases.first().location, Error::Kind::Refused),
            .lackedBases = bases};
}

/// A key that is lacking now may be there for the next render.
bool mayNeedKeys(const Inputs &inputs, const QList<BuiltObject> &objects)
{
    const auto isEncrypted = [](const SourceFilePtr &file) {
        return file->bytes().value_or(QByteArray()).contains("ENC[");
    };
    const auto isSecret = [](const BuiltObject &object) { return object.manifest.id.type == secretKind; };
    return inputs.holdsSecrets || std::ranges::any_of(inputs.files, isEncrypted)
           || std::ranges::any_of(objects, isSecret);
}

/// Whether the same files are certain to come to the same again. Not so for a build that was cut short.
bool isRepeatable(const Result<QList<BuiltObject>> &built, const Inputs &inputs, const Job &job)
{
    return (built || failedWith(built, Error::Kind::Failed)) && !job.remoteBases
           && !(job.kustomization->decrypts && mayNeedKeys(inputs, built.value_or(QList<BuiltObject>())));
}

Schema schemaFor(const Inputs &inputs)
{
    return canSkipSchema(inputs) ? Schema::Empty : Schema::BuiltIn;
}

} // namespace

QByteArray Job::key() const
{
    const std::array<const void *, 2> trees{tree.get(), remoteBases.get()};
    const QByteArrayView addresses(std::as_bytes(std::span(trees)));
    return QByteArray(kustomization->fingerprint)
        .append(addresses)
        .append(isProbe ? 'p' : 'b')
        .append(variablesDigest());
}

QByteArray Job::variablesDigest() const
{
    if (variableSources.isEmpty())
        return {};
    Digest digest;
    for (const Manifest &source : variableSources) {
        for (const auto &[name, value] : valuesOf(source).asKeyValueRange())
            digest << name << value;
        digest << source.id.text();
    }
    return digest.result();
}

SourceTree Job::files() const
{
    SourceTree all = *tree;
    if (remoteBases)
        all.graft({}, *remoteBases);
    return all;
}

Result<Inputs> Job::inputs(const Profile &profile) const
{
    return buildFileFor(*kustomization, *tree, profile).transform([this](const BuildFile &top) {
        return Inputs::of(top, files());
    });
}

Builder::Builder(BuildOptions options)
    : m_options(std::move(options))
    , m_programIdentity(identityOfProgram(m_options.kustomize))
    , m_cache(m_options.cacheFolder)
    , m_decrypter(m_options.sops)
{
}

void Builder::render(const QList<Job> &jobs, const std::function<void(qsizetype, Output)> &deliver,
                     const StopToken &stop)
{
    const auto deliverIfBuilt = [&](const Build &build) {
        if (build.objects)
            deliver(build.index, finish(build, jobs[build.index], stop));
    };
    const auto isOfUse = [this](const Definition &definition) { return mayBeNeededByOthers(definition, m_options); };

    QList<Build> unknown;
    for (qsizetype index = 0; index < jobs.size() && !stop.stop_requested(); ++index) {
        const auto footprint = std::make_shared<Footprint>();
        const Result<Inputs> inputs = inputsOf(jobs[index], footprint, stop);
        if (!inputs) {
            deliver(index, {.failure = inputs.error(), .inputsDigest = inputs.error().message.toUtf8()});
            continue;
        }
        Build build{index, *inputs, keyOf(*inputs), footprint};
        if (!inputs->lackedBases.isEmpty())
            deliver(index, outputLacking(inputs->lackedBases));
        else if (jobs[index].isProbe && std::ranges::none_of(inputs->definitions, isOfUse))
            deliver(index, {.inputsDigest = build.key});
        else if (const std::optional<QByteArray> known = m_cache.find(build.key))
            build.objects = BuiltObject::fromBytes(*known, *inputs);
        else
            unknown.append(build);
        deliverIfBuilt(build);
    }
    m_buildCount += static_cast<int>(unknown.size());

    QList<const Inputs *> inputs;
    for (const Build &build : std::as_const(unknown))
        inputs.append(&build.inputs);
    for (const QList<qsizetype> &indexes : formBatches(inputs)) {
        QList<Build *> batch;
        for (const qsizetype index : indexes)
            batch.append(&unknown[index]);
        runTogether(batch, stop);
        for (const Build *build : std::as_const(batch))
            deliverIfBuilt(*build);
    }
    for (Build &build : unknown) {
        if (build.objects || stop.stop_requested())
            continue;
        runInParts(build, jobs[build.index], stop);
        if (!build.objects)
            build.objects = builtOnce(build.inputs, schemaFor(build.inputs), stop);
        deliverIfBuilt(build);
    }
}

Result<Inputs> Builder::inputsOf(Job job, const std::shared_ptr<Footprint> &footprint, const StopToken &stop)
{
    job.tree = std::make_shared<const SourceTree>(job.tree->tracedInto(footprint));
    Result<Inputs> inputs = job.inputs(m_options.profile);
    if (inputs && inputs->fault)
        return failure(*inputs->fault);
    if (!inputs || !job.kustomization->decrypts || !inputs->lackedBases.isEmpty())
        return inputs;
    return withFilesDecrypted(*inputs, job.files(), m_decrypter, stop);
}

Output Builder::finish(const Build &build, const Job &job, const StopToken &stop)
{
    Result<QList<BuiltObject>> objects = build.objects.value_or(cancelled());
    if (objects && job.kustomization->decrypts)
        objects = withObjectsDecrypted(*objects, m_decrypter, stop);
    Output output = objects ? postBuild(*objects, *job.kustomization, job.variableSources, build.inputs, m_options)
                            : Output{.failure = objects.error()};
    output.warnings += build.inputs.buildFiles.first().droppedKeys;
    output.inputsDigest = build.key;
    if (isRepeatable(build.objects.value_or(cancelled()), build.inputs, job))
        output.footprint = build.footprint;
    // A parent can substitute a real or a supplied value into its child's spec.
    output.isFitForDisk = !output.failure && output.plainSecrets.isEmpty() && output.copiedSecrets.isEmpty()
                          && !build.inputs.holdsSecrets && !m_options.showsSecrets && m_options.supplied.isEmpty();
    return output;
}

void Builder::runTogether(const QList<Build *> &batch, const StopToken &stop)
{
    noteProcess();
    QList<const Inputs *> inputs;
    for (const Build *build : batch)
        inputs.append(&build->inputs);
    const QByteArrayList built = runKustomizeOnBatch(inputs, schemaFor(*inputs.first()), m_options, stop);
    QList<BatchMember> members;
    for (qsizetype i = 0; i < built.size(); ++i) {
        const Result<QList<BuiltObject>> objects = BuiltObject::allIn(built[i], *inputs[i]);
        if (!objects)
            return;
        members.append({inputs[i], *objects});
    }
    const QList<bool> entangled = findEntangled(members);
    for (qsizetype i = 0; i < members.size(); ++i) {
        if (entangled[i])
            continue;
        batch[i]->objects = members[i].objects;
        m_cache.store(batch[i]->key, BuiltObject::toBytes(members[i].objects));
    }
}

void Builder::runInParts(Build &build, const Job &job, const StopToken &stop)
{
    const QList<BuildFile> tops = splitIntoParts(build.inputs);
    if (tops.isEmpty())
        return;

    const SourceTree files = job.files();
    const Schema schema = schemaFor(build.inputs);
    std::vector<Result<QList<BuiltObject>>> parts(tops.size());
    onAllCores(tops.size(), [&](qsizetype i) {
        const Inputs inputs = Inputs::of(tops[i], files, stop);
        parts[i] = inputs.fault ? cancelled() : builtOnce(inputs, schema, stop);
    });

    QList<BuiltObject> objects;
    for (const Result<QList<BuiltObject>> &part : parts) {
        if (!part || (!part->isEmpty() && !part->last().text.endsWith(u'\n')))
            return;
        objects += *part;
    }
    if (!areIndependent(objects))
        return;
    // By way of the cache, so that each is traced back among all the inputs.
    const QByteArray bytes = BuiltObject::toBytes(objects);
    m_cache.store(build.key, bytes);
    build.objects = BuiltObject::fromBytes(bytes, build.inputs);
}

Result<QList<BuiltObject>> Builder::builtOnce(const Inputs &inputs, Schema schema, const StopToken &stop)
{
    const QByteArray key = keyOf(inputs);
    if (const std::optional<QByteArray> known = m_cache.find(key))
        return BuiltObject::fromBytes(*known, inputs);
    noteProcess();
    const auto read = [&inputs](const QByteArray &built) { return BuiltObject::allIn(built, inputs); };
    Result<QList<BuiltObject>> objects = runKustomize(inputs, schema, m_options, stop).and_then(read);
    if (objects)
        m_cache.store(key, BuiltObject::toBytes(*objects));
    return objects;
}

void Builder::noteProcess()
{
    ++m_processCount;
    tidyOnce();
}

void Builder::noteChart()
{
    ++m_chartCount;
    tidyOnce();
}

void Builder::tidyOnce()
{
    std::call_once(m_tidying, [this] {
        Stage::removeAbandoned();
        m_cache.disk().prune();
    });
}

void Builder::keepOnDisk(const Output &output)
{
    if (output.isFitForDisk)
        m_cache.persist(output.inputsDigest);
    else if (!output.failure && m_options.supplied.isEmpty())
        m_cache.disk().remove(output.inputsDigest);
}

SecretVariables Builder::secretVariablesOf(const SourceTreePtr &tree)
{
    const QMutexLocker lock(&m_scanning);
    if (m_scannedTree.lock() != tree) {
        m_scannedTree = tree;
        m_secretVariables = {};
        m_secretVariables.readFrom(*tree);
    }
    return m_secretVariables;
}

QByteArray Builder::keyOf(const Inputs &inputs) const
{
    const BuildFile &top = inputs.buildFiles.first();
    Digest digest;
    digest << cacheFormat << m_programIdentity << top.path << compactJson(top.fields);
    for (const auto &[path, file] : inputs.files.asKeyValueRange())
        digest << path << file->digest();
    return digest.result();
}

} // namespace Pilothouse::Flux
