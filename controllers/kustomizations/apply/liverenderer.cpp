#include "controllers/kustomizations/apply/liverenderer.h"

#include "controllers/kustomizations/apply/display.h"
#include "controllers/kustomizations/apply/history.h"
#include "controllers/kustomizations/apply/mismatch.h"
#include "controllers/kustomizations/apply/status.h"
#include "controllers/kustomizations/build/generator.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxAncestors = 20;

} // namespace

LiveRenderer::LiveRenderer(Cluster &cluster, Artifacts &artifacts, BuildOptions options)
    : m_home{&cluster}
    , m_sources(cluster, artifacts)
    , m_options(std::move(options))
{
    m_options.showsSecrets = true;
    m_options.cacheFolder.clear();
    m_options.supplied.clear();
}

Task<Attempt<Recipe>> LiveRenderer::recipeFor(ObjectId id, Round *round, StopToken stop, int depth)
{
    const Result<QJsonObject> live = co_await lookUp(m_home, id, {}, stop);
    if (!live)
        co_return setback({}, live.error());
    Attempt<Recipe> recipe = Recipe{nullptr, *live, {}, FluxObject(id.type, *live).parent};
    if (round->choices.copy && depth < maxAncestors)
        recipe = co_await defineInCheckout(id, *recipe, round, stop, depth);
    if (!recipe || recipe->local)
        co_return recipe;

    const QJsonObject json = round->foreseen.value(clusterDestination).value(id, *live);
    if (json.isEmpty() && !recipe->kustomization)
        co_return setback({}, Error{Error::Kind::NotFound, u"Kustomization %1 was not found."_s.arg(id.path())});
    if (!json.isEmpty())
        recipe->kustomization = std::make_shared<Kustomization>(Manifest(json));
    co_return recipe;
}

Task<Attempt<Recipe>> LiveRenderer::defineInCheckout(ObjectId id, Recipe recipe, Round *round, StopToken stop,
                                                     int depth)
{
    const WorkingCopyPtr copy = round->choices.copy;
    if (const auto prediction = copy->catalog.kustomizations.constFind(id);
        prediction != copy->catalog.kustomizations.cend() && !prediction->kustomization->isImplied) {
        recipe.kustomization = prediction->kustomization;
        recipe.parent = prediction->parent;
        if (const std::optional<Prediction> entry = copy->catalog.entryBuildOf(id)) {
            const Attempt<Recipe> root = co_await asEntryEmitsIt(recipe, *entry, round, stop);
            if (!root)
                co_return root;
            recipe = *root;
        }
    }
    if (const ObjectId parentId = recipe.parent.value_or(id); parentId != id) {
        const Attempt<Recipe> parent = co_await recipeFor(parentId, round, stop, depth + 1);
        if (!parent && parent.error().error.kind != Error::Kind::NotFound)
            co_return parent;
        const SourceTreePtr tree = parent ? parent->local.value_or(Revision()).tree : nullptr;
        if (tree && !round->parents.contains(parentId)) {
            const Attempt<Rendering> rendering = co_await render(*parent, tree, round, stop);
            if (!rendering)
                co_return setback({}, u"Its parent, %1, cannot be rendered: %2"_s.arg(parentId.name,
                                                                                      rendering.error().error.message));
            round->parents.insert(parentId, *rendering);
        }
        const Rendering family = round->parents.value(parentId);
        const auto child = std::ranges::find(family.children, id, &Kustomization::id);
        recipe.kustomization = child == family.children.end() ? nullptr : *child;
        recipe.inheritedSecrets = family.secretValues;
        recipe.mismatches = parent.value_or(Recipe()).mismatches;
        recipe.branch = parent.value_or(Recipe()).branch;
        if (std::optional<Error> why = parent.value_or(Recipe()).whyNotLocal) {
            why->message.prepend(u"Its parent, %1, is not the checkout's. "_s.arg(parentId.name));
            recipe.whyNotLocal = why;
        }
    }
    if (!recipe.kustomization)
        co_return recipe;
    co_return co_await findSource(recipe, round, stop);
}

Task<Attempt<Recipe>> LiveRenderer::findSource(Recipe recipe, Round *round, StopToken stop)
{
    const ObjectId id = recipe.kustomization->source.value_or(Sources::bootstrap());
    const Attempt<LocalSource> source = co_await m_sources.resolve(id, recipe.branch, round, stop);
    if (!source)
        co_return std::unexpected(source.error());
    if (!source->revision) {
        recipe.whyNotLocal = source->revision.error();
        co_return recipe;
    }
    if (isPlaceholder(QString::fromUtf8(compactJson(recipe.kustomization->json))))
        co_return setback({}, u"Its spec holds a value that is encrypted."_s);
    recipe.local = *source->revision;
    recipe.branch = source->branch;
    recipe.remarks = source->remarks;
    QStringList mismatches = source->mismatches;
    if (!recipe.live.isEmpty())
        mismatches += mismatchesOf(*recipe.kustomization, recipe.live);
    if (!mismatches.isEmpty())
        recipe.mismatches.insert(recipe.kustomization->id, mismatches);
    co_return recipe;
}

Task<Attempt<Recipe>> LiveRenderer::asEntryEmitsIt(Recipe root, Prediction entry, Round *round, StopToken stop)
{
    const ObjectId id = root.kustomization->id;
    const ObjectId key{{}, entry.kustomization->id.namespaceName, entry.kustomization->id.name};
    if (!round->parents.contains(key)) {
        Recipe recipe;
        recipe.kustomization = entry.kustomization;
        const Attempt<Rendering> rendering = co_await render(recipe, entry.tree, round, stop);
        if (!rendering)
            co_return setback({}, u"The entry, which may patch it, cannot be rendered: "_s
                                      + rendering.error().error.message);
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

Task<Attempt<Rendering>> LiveRenderer::render(Recipe recipe, SourceTreePtr tree, Round *round, StopToken stop)
{
    const Attempt<QList<Manifest>> variables = co_await variablesOf(recipe.kustomization, round, stop);
    if (!variables)
        co_return std::unexpected(variables.error());
    m_options.profile = round->flags.profile;
    m_options.allowsRemoteBases = round->choices.allowsRemoteBases;
    if (!m_builder || m_builder->options() != m_options)
        m_builder = std::make_shared<Builder>(m_options);

    const Job job{recipe.kustomization, tree, *variables};
    const auto work = [builder = m_builder, job, inherited = recipe.inheritedSecrets, stop] {
        return renderingOf(*builder, job, inherited, stop);
    };
    const auto result = co_await onWorker(work, stop);
    if (!result)
        co_return setback({}, cancelled().error());
    if (!*result) {
        Setback failed = co_await setbackOf(result->error(), job, stop);
        failed.error.message = result->error().text();
        if (failed.reason == Reason::artifactFailed && !recipe.remarks.isEmpty())
            failed.error.message += u' ' + recipe.remarks.join(u' ');
        co_return std::unexpected(failed);
    }
    co_return Rendering(**result);
}

/// Without a message, which may have to be masked.
Task<Setback> LiveRenderer::setbackOf(Problem failure, Job job, StopToken stop)
{
    if (!job.tree->isFolder(job.kustomization->folder))
        co_return Setback{Reason::artifactFailed, {}};
    // A remote base is fetched over our network, and with our credentials.
    const auto fetches = [job, profile = m_options.profile] {
        const Checked<BuildFile> top = buildFileFor(*job.kustomization, *job.tree, profile);
        return top && Inputs::of(*top, *job.tree, true).hasRemoteBase;
    };
    bool isOurs = isOurTrouble(failure);
    if (!isOurs && m_options.allowsRemoteBases)
        isOurs = (co_await onWorker(fetches, stop)).value_or(true);
    co_return isOurs ? Setback{{}, {Error::Kind::Refused, {}}} : Setback{Reason::buildFailed, {}};
}

Task<Attempt<QString>> LiveRenderer::digestOf(Recipe recipe, SourceTreePtr tree, Round *round, StopToken stop)
{
    const Attempt<QList<Manifest>> variables = co_await variablesOf(recipe.kustomization, round, stop);
    if (!variables)
        co_return std::unexpected(variables.error());
    const Job job{recipe.kustomization, tree, *variables};
    const auto work = [builder = m_builder, job, stop] { return historyDigestOf(*builder, job, stop); };
    const std::optional<Checked<QString>> digest = co_await onWorker(work, stop);
    if (!digest)
        co_return setback({}, cancelled().error());
    // kustomize may quote what it was given, which holds the real secret values.
    if (!*digest)
        co_return setback({}, u"kustomize cannot print its objects once their variables are substituted."_s);
    co_return **digest;
}

Task<Attempt<QList<Manifest>>> LiveRenderer::variablesOf(KustomizationPtr kustomization, Round *round, StopToken stop)
{
    QList<Manifest> sources;
    for (const VariableSource &reference : kustomization->substituteFrom) {
        const ObjectId &id = reference.id;
        const Result<QJsonObject> live = co_await lookUp(m_home, id, {}, stop);
        if (!live) {
            Error error = live.error();
            error.message.prepend(u"substitute from '%1/%2' error: "_s.arg(id.type.kind, id.name));
            co_return setback(Reason::buildFailed, error);
        }
        if (const QJsonObject json = round->foreseen.value(clusterDestination).value(id, *live); !json.isEmpty())
            sources.append(Manifest(json));
    }
    co_return sources;
}

} // namespace Pilothouse::Flux
