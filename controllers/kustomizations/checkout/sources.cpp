#include "controllers/kustomizations/checkout/sources.h"

#include "controllers/kustomizations/checkout/declarations.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "controllers/kustomizations/specs/kustomization.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxGeneratorDepth = 4;

QString howToMap(const ObjectId &id)
{
    return u" If you have it in a folder, add --source %1=FOLDER."_s.arg(id.text());
}

} // namespace

QList<ObjectId> SourceDefinitions::add(const Manifest &manifest)
{
    QList<ObjectId> ids;
    if (manifest.id.type.group == sourceGroup)
        ids.append(manifest.id);
    if (manifest.id.type == artifactGeneratorKind) {
        for (const GeneratedArtifact &artifact : GeneratedArtifact::allOf(manifest))
            ids.append(artifact.id);
    }
    for (const ObjectId &id : std::as_const(ids))
        insert(id, manifest);
    return ids;
}

QString SourceDefinitions::suggestionFor(const ObjectId &missing) const
{
    QStringList namesakes;
    QStringList neighbours;
    for (const ObjectId &id : keys() + QList{Sources::bootstrap()}) {
        if (id.name == missing.name)
            namesakes.append(id.text());
        else if (id.type == missing.type)
            neighbours.append(id.name);
    }
    const QString nearest = namesakes.isEmpty() ? nearestName(missing.name, neighbours) : std::ranges::min(namesakes);
    return nearest.isEmpty() ? nearest : u" Did you mean %1?"_s.arg(nearest);
}

Sources::Sources(Checkout checkout, StopToken stop)
    : m_checkout(std::move(checkout))
    , m_stop(std::move(stop))
{
}

ObjectId Sources::bootstrap()
{
    return {gitRepositoryKind, fluxNamespace, fluxNamespace};
}

bool Sources::knows(const ObjectId &id, const SourceDefinitions &definitions) const
{
    return id == bootstrap() || m_checkout.sourceFolders.contains(id) || definitions.contains(id);
}

Source Sources::resolve(const ObjectId &id, const SourceDefinitions &definitions, int depth)
{
    const Manifest definition = definitions.value(id);
    const Location location = definition.origin.start;
    if (m_checkout.sourceFolders.contains(id)) {
        const QString folder = m_checkout.sourceFolders.value(id);
        const QString message = u"It is mapped to %1."_s.arg(m_checkout.absolutePath(folder));
        return {State::Ready, message, artifactOf(folder, definition), location};
    }
    if (definition.id.type == artifactGeneratorKind)
        return generated(id, definitions, depth);

    if (!knows(id, definitions))
        return undefined(id);

    const QString url = definition.json[u"spec"][u"url"].toString();
    const bool isRemoteOfCheckout =
        id.type == gitRepositoryKind && m_checkout.remotes.contains(repositoryIdentity(url));
    const QString branch = definition.json[u"spec"][u"ref"][u"branch"].toString();
    const bool isOtherBranch = !QStringList{{}, u"main"_s, u"master"_s, m_checkout.branch}.contains(branch);
    if (isRemoteOfCheckout && isOtherBranch && !m_homes.contains(id) && !m_entryLevel.contains(id))
        return {
            State::Skipped, u"It is another branch of this repository, %1."_s.arg(branch) + howToMap(id), {}, location};
    if (m_homes.contains(id) || isRemoteOfCheckout)
        return {State::Ready, u"It is this checkout."_s, artifactOf(m_checkout.root, definition), location};
    const QString address = url.isEmpty() ? QString() : u", but %1"_s.arg(forDisplay(url));
    return {State::Skipped, u"It is not this checkout%1."_s.arg(address) + howToMap(id), {}, location};
}

Source Sources::undefined(const ObjectId &id)
{
    if (id.name == fluxNamespace && id.type != externalArtifactKind) {
        return {.message = u"Nothing in the checkout defines it, so it is taken to be the checkout."_s,
                .tree = artifactOf(m_checkout.root, {}),
                .isAssumed = true};
    }
    if (!m_operatorSources)
        m_operatorSources = operatorSources(fluxManifestsIn(*m_checkout.tree, m_stop));
    if (m_operatorSources->contains(id))
        return {State::Ready, u"The Flux Operator makes it of this checkout."_s, artifactOf(m_checkout.root, {})};
    return {
        .state = State::Failed, .message = u"Nothing in the checkout defines it."_s + howToMap(id), .isMissing = true};
}

SourceTreePtr Sources::artifactOf(const QString &folder, const Manifest &definition)
{
    const QString ignore = definition.json[u"spec"][u"ignore"].toString();
    const QByteArray key = (Digest() << folder << ignore).result();
    if (!m_trees.contains(key)) {
        const SourceTreePtr outside = m_checkout.outsideTrees.value(folder);
        const SourceTree files = outside ? *outside : m_checkout.tree->subtree(folder);
        m_trees.insert(key, std::make_shared<const SourceTree>(files.asArtifact(ignore)));
    }
    return *m_trees.value(key);
}

Source Sources::generated(const ObjectId &id, const SourceDefinitions &definitions, int depth)
{
    const Manifest generator = definitions.value(id);
    const QList<GeneratedArtifact> artifacts = GeneratedArtifact::allOf(generator);
    const GeneratedArtifact &artifact = *std::ranges::find(artifacts, id, &GeneratedArtifact::id);
    Source source{.message = u"The ArtifactGenerator %1 makes it."_s.arg(generator.id.name),
                  .location = artifact.location,
                  .madeFrom = artifact.sources.values()};
    const auto ending = [&source](State state, const QString &message) {
        source.state = state;
        source.message = message;
        return source;
    };
    if (depth >= maxGeneratorDepth)
        return ending(State::Failed, u"Artifacts are made from artifacts more than %1 deep."_s.arg(maxGeneratorDepth));

    Digest digest;
    digest << id.text() << compactJson(generator.json[u"spec"].toObject());
    QHash<QString, SourceTreePtr> trees;
    for (const auto &[alias, inputId] : artifact.sources.asKeyValueRange()) {
        const Source input = resolve(inputId, definitions, depth + 1);
        if (!input.tree)
            return ending(input.state, u"It is made from %1. %2"_s.arg(inputId.text(), input.message));
        trees.insert(alias, input.tree);
        digest << reinterpret_cast<qint64>(input.tree.get());
    }
    const QByteArray key = digest.result();
    if (!m_trees.contains(key)) {
        const auto share = [](SourceTree tree) { return std::make_shared<const SourceTree>(std::move(tree)); };
        m_trees.insert(key, artifact.compose(trees).transform(share));
    }
    const Result<SourceTreePtr> tree = m_trees.value(key);
    if (!tree)
        return ending(State::Failed, tree.error().message);
    source.tree = *tree;
    return source;
}

} // namespace Pilothouse::Flux
