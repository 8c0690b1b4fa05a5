#include "controllers/kustomizations/apply/rendering/liverenderer.h"

#include "controllers/kustomizations/apply/cluster/display.h"
#include "controllers/kustomizations/apply/rendering/history.h"
#include "controllers/kustomizations/apply/rendering/status.h"
#include "controllers/kustomizations/apply/sources/mismatch.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxAncestors = 20;

/// Flux's reason for a render that has failed so; empty if it may not fail there.
QString reasonFor(const Error &failure, const Job &job)
{
    if (!job.tree->isFolder(job.kustomization->folder))
        return Reason::artifactFailed;
    // A remote base is fetched over our network, and with our credentials.
    return isOurTrouble(failure) || job.remoteBases ? QString() : Reason::buildFailed;
}

} // namespace

LiveRenderer::LiveRenderer(Cluster &cluster, Artifacts &artifacts, BuildOptions options)
    : m_home{&cluster}
    , m_sources(cluster, artifacts)
    , m_options(std::move(options))
    , m_fetcher(m_options.fetching)
{
    m_options.showsSecrets = true;
    m_options.cacheFolder.clear();
    m_options.supplied.clear();
}

Task<Result<ResolvedKustomization>> LiveRenderer::resolve(ObjectId id, Round *round, StopToken stop, int depth)
{
    const Result<QJsonObject> live = co_await lookUp(m_home, id, {}, stop);
    if (!live)
        co_return cannotApply({}, live.error());
    Result<ResolvedKustomization> resolved =
        ResolvedKustomization{nullptr, *live, {}, FluxObject(id.type, *live).parent};
    if (round->choices.copy && depth < maxAncestors)
        resolved = co_await defineInCheckout(id, *resolved, round, stop, depth);
    if (!resolved || resolved->local)
        co_return resolved;

    const QJsonObject json = round->foreseen.value(clusterDestination).value(id, *live);
    if (json.isEmpty() && !resolved->kustomization)
        co_return cannotApply({}, Error{Error::Kind::NotFound, u"Kustomization %1 was not found."_s.arg(id.path())});
    if (!json.isEmpty())
        resolved->kustomization = std::make_shared<Kustomization>(Manifest(json));
    co_return resolved;
}

Task<Result<ResolvedKustomization>> LiveRenderer::defineInCheckout(ObjectId id, ResolvedKustomization resolved,
                                                                   Round *round, StopToken stop, int depth)
{
    const WorkingCopyPtr copy = round->choices.copy;
    if (const auto prediction = copy->catalog.kustomizations.constFind(id);
        prediction != copy->catalog.kustomizations.cend() && !prediction->kustomization->isImplied) {
        resolved.kustomization = prediction->kustomization;
        resolved.parent = prediction->parent;
        if (const std::optional<Prediction> entry = copy->catalog.entryBuildOf(id)) {
            const Result<ResolvedKustomization> root = co_await asEntryEmitsIt(resolved, *entry, round, stop);
            if (!root)
                co_return root;
            resolved = *root;
        }
    }
    if (const ObjectId parentId = resolved.parent.value_or(id); parentId != id) {
        const Result<ResolvedKustomization> parent = co_await resolve(parentId, round, stop, depth + 1);
        if (!parent && parent.error().kind != Error::Kind::NotFound)
            co_return parent;
        const SourceTreePtr tree = parent ? parent->local.value_or(Revision()).tree : nullptr;
        if (tree && !round->parents.contains(parentId)) {
            const Result<Rendering> rendering = co_await render(*parent, tree, round, stop);
            if (!rendering)
                co_return cannotApply(
                    {}, u"Its parent, %1, cannot be rendered: %2"_s.arg(parentId.name, rendering.error().message));
            round->parents.insert(parentId, *rendering);
        }
        const Rendering family = round->parents.value(parentId);
        const auto child = std::ranges::find(family.children, id, &Kustomization::id);
        resolved.kustomization = child == family.children.end() ? nullptr : *child;
        resolved.inheritedSecrets = family.secretValues;
        resolved.mismatches = parent.value_or(ResolvedKustomization()).mismatches;
        resolved.branch = parent.value_or(ResolvedKustomization()).branch;
        if (std::optional<Error> why = parent.value_or(ResolvedKustomization()).whyNotLocal) {
            why->message.prepend(u"Its parent, %1, is not the checkout's. "_s.arg(parentId.name));
            resolved.whyNotLocal = why;
        }
    }
    if (!resolved.kustomization)
        co_return resolved;
    co_return co_await findSource(resolved, round, stop);
}

Task<Result<ResolvedKustomization>> LiveRenderer::findSource(ResolvedKustomization resolved, Round *round,
                                                             StopToken stop)
{
    const ObjectId id = resolved.kustomization->source.value_or(Sources::bootstrap());
    const Result<LocalSource> source = co_await m_sources.resolve(id, resolved.branch, round, stop);
    if (!source)
        co_return std::unexpected(source.error());
    if (!source->revision) {
        resolved.whyNotLocal = source->revision.error();
        co_return resolved;
    }
    if (isPlaceholder(QString::fromUtf8(compactJson(resolved.kustomization->json))))
        co_return cannotApply({}, u"Its spec holds a value that is encrypted."_s);
    resolved.local = *source->revision;
    resolved.branch = source->branch;
    resolved.remarks = source->remarks;
    QStringList mismatches = source->mismatches;
    if (!resolved.live.isEmpty())
        mismatches += mismatchesOf(*resolved.kustomization, resolved.live);
    if (!mismatches.isEmpty())
        resolved.mismatches.insert(resolved.kustomization->id, mismatches);
    co_return resolved;
}

Task<Result<ResolvedKustomization>> LiveRenderer::asEntryEmitsIt(ResolvedKustomization root, Prediction entry,
                                                                 Round *round, StopToken stop)
{
    const ObjectId id = root.kustomization->id;
    const ObjectId key{{}, entry.kustomization->id.namespaceName, entry.kustomization->id.name};
    if (!round->parents.contains(key)) {
        ResolvedKustomization resolved;
        resolved.kustomization = entry.kustomization;
        const Result<Rendering> rendering = co_await render(resolved, entry.tree, round, stop);
        if (!rendering)
            co_return cannotApply({},
                                  u"The entry, which may patch it, cannot be rendered: "_s + rendering.error().message);
        round->parents.insert(key, *rendering);
    }
    const Rendering family = round->parents.value(key);
    const auto emitted = std::ranges::find(family.children, id, &Kustomization::id);
    if (emitted != family.children.end())
        root.kustomization = *emitted;
    else if (entry.kustomization->isImplied)
        root.kustomization = nullptr;
    root.parent = std::nullopt;
    root.inheritedSecrets = family.secretValues;
    co_return root;
}

Task<Result<Rendering>> LiveRenderer::render(ResolvedKustomization resolved, SourceTreePtr tree, Round *round,
                                             StopToken stop)
{
    m_options.profile = round->flags.profile;
    if (!m_builder || m_builder->options() != m_options)
        m_builder = std::make_shared<Builder>(m_options);
    const Result<Job> job = co_await jobFor(resolved, tree, round, stop);
    if (!job)
        co_return failure(job.error());
    const auto work = [builder = m_builder, job = *job, inherited = resolved.inheritedSecrets, stop] {
        return renderingOf(*builder, job, inherited, stop);
    };
    const auto result = co_await onWorker(work, stop);
    if (!result)
        co_return cannotApply({}, cancelled().error());
    if (!*result) {
        const QString reason = reasonFor(result->error(), *job);
        Error error{reason.isEmpty() ? Error::Kind::Refused : Error::Kind::Failed, result->error().text()};
        if (reason == Reason::artifactFailed && !resolved.remarks.isEmpty())
            error.message += u' ' + resolved.remarks.join(u' ');
        co_return cannotApply(reason, error);
    }
    co_return Rendering(**result);
}

Task<Result<Job>> LiveRenderer::jobFor(ResolvedKustomization resolved, SourceTreePtr tree, Round *round, StopToken stop)
{
    const Result<QList<Manifest>> variables = co_await variablesOf(resolved.kustomization, round, stop);
    if (!variables)
        co_return failure(variables.error());
    const Job job{resolved.kustomization, tree, *variables};
    if (!round->choices.allowsRemoteBases)
        co_return Job(job);
    co_return co_await withRemoteBases(job, stop);
}

Task<Result<Job>> LiveRenderer::withRemoteBases(Job job, StopToken stop)
{
    QList<RemoteBase> bases;
    Remotes remotes;
    for (int depth = 0; depth < maxRemoteBaseDepth; ++depth) {
        const auto look = [job, profile = m_options.profile] {
            return job.inputs(profile).value_or(Inputs()).lackedBases;
        };
        const QList<RemoteBase> lacked = (co_await onWorker(look, stop)).value_or(QList<RemoteBase>());
        if (lacked.isEmpty())
            break;
        bases += lacked;
        Result<SourceTreePtr> fetched = fetchRemoteBases(bases, remotes);
        while (!remotes.lacking.isEmpty()) {
            for (const Remote &remote : std::exchange(remotes.lacking, {})) {
                const Result<Fetched> answer = co_await m_fetcher.fetch(remote, stop);
                remotes.known.insert(remote, answer);
            }
            fetched = fetchRemoteBases(bases, remotes);
        }
        if (!fetched)
            co_return cannotApply({}, Error{Error::Kind::Refused, fetched.error().text()});
        job.remoteBases = *fetched;
    }
    co_return job;
}

Task<Result<QString>> LiveRenderer::digestOf(ResolvedKustomization resolved, SourceTreePtr tree, Round *round,
                                             StopToken stop)
{
    const Result<Job> job = co_await jobFor(resolved, tree, round, stop);
    if (!job)
        co_return failure(job.error());
    const auto work = [builder = m_builder, job = *job, stop] { return historyDigestOf(*builder, job, stop); };
    const std::optional<Result<QString>> digest = co_await onWorker(work, stop);
    if (!digest)
        co_return cannotApply({}, cancelled().error());
    // kustomize may quote what it was given, which holds the real secret values.
    if (!*digest)
        co_return cannotApply({}, u"kustomize cannot print its objects once their variables are substituted."_s);
    co_return **digest;
}

Task<Result<QList<Manifest>>> LiveRenderer::variablesOf(KustomizationPtr kustomization, Round *round, StopToken stop)
{
    QList<Manifest> sources;
    for (const VariableSource &reference : kustomization->substituteFrom) {
        const ObjectId &id = reference.id;
        const Result<QJsonObject> live = co_await lookUp(m_home, id, {}, stop);
        if (!live) {
            Error error = live.error();
            error.message.prepend(u"substitute from '%1/%2' error: "_s.arg(id.type.kind, id.name));
            co_return cannotApply(Reason::buildFailed, error);
        }
        if (const QJsonObject json = round->foreseen.value(clusterDestination).value(id, *live); !json.isEmpty())
            sources.append(Manifest(json));
    }
    co_return sources;
}

} // namespace Pilothouse::Flux
