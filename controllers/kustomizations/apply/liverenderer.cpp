#include "controllers/kustomizations/apply/liverenderer.h"

#include "controllers/kustomizations/apply/display.h"
#include "controllers/kustomizations/apply/mismatch.h"
#include "controllers/kustomizations/apply/status.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxAncestors = 20;

} // namespace

LiveRenderer::LiveRenderer(Cluster &cluster, BuildOptions options)
    : m_home{&cluster}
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
    }
    if (!recipe.kustomization)
        co_return recipe;

    const ObjectId source = recipe.kustomization->source.value_or(Sources::bootstrap());
    if (!copy->revisions.contains(source))
        co_return recipe;
    if (isPlaceholder(QString::fromUtf8(compactJson(recipe.kustomization->json))))
        co_return setback({}, u"Its spec holds a value that is encrypted."_s);
    recipe.local = copy->revisions.value(source);
    const Result<QJsonObject> liveSource = co_await lookUp(m_home, source, {}, stop);
    const QJsonObject localSource = copy->catalog.sourceDefinitions.value(source).json;
    const auto recurses = [](const QJsonObject &any) { return any[u"spec"][u"recurseSubmodules"].toBool(); };
    if (!copy->emptySubmodules.isEmpty() && (recurses(localSource) || recurses(liveSource.value_or(QJsonObject())))) {
        co_return setback({}, u"The submodule %1 is not checked out, so its objects would be pruned. "
                              "Run git submodule update --init."_s.arg(copy->emptySubmodules.first()));
    }
    QStringList mismatches = mismatchesOfSource(localSource, liveSource.value_or(QJsonObject()));
    if (!recipe.live.isEmpty())
        mismatches += mismatchesOf(*recipe.kustomization, recipe.live);
    if (!mismatches.isEmpty())
        recipe.mismatches.insert(id, mismatches);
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
        const bool lacksPath = !tree->isFolder(recipe.kustomization->folder);
        co_return setback(lacksPath ? Reason::artifactFailed : Reason::buildFailed, result->error().text());
    }
    co_return Rendering(**result);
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
