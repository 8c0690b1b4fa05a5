#include "controllers/kustomizations/checkout/sources.h"

#include "controllers/kustomizations/checkout/declarations.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "controllers/kustomizations/specs/kustomization.h"
#include "core/base/text.h"

#include "controllers/kustomizations/remote/repositories.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxSourceDepth = 4;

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

void Sources::useFetched(const Fetches &fetches)
{
    m_fetches = true;
    m_remotes = {fetches, {}};
}

bool Sources::isCheckout(const ObjectId &id, const Manifest &definition) const
{
    if (m_homes.contains(id))
        return true;
    const QJsonValue spec = definition.json[u"spec"];
    const QString branch = spec[u"ref"][u"branch"].toString();
    const bool isOtherBranch = !QStringList{{}, u"main"_s, u"master"_s, m_checkout.branch}.contains(branch);
    const bool isRemoteOfCheckout =
        id.type == gitRepositoryKind && m_checkout.remotes.contains(repositoryIdentity(spec[u"url"].toString()));
    return isRemoteOfCheckout && (!isOtherBranch || m_entryLevel.contains(id));
}

bool Sources::isRemote(const ObjectId &id, const SourceDefinitions &definitions) const
{
    const Manifest definition = definitions.value(id);
    return definition.id.type.group == sourceGroup && !isMapped(id) && !isCheckout(id, definition);
}

Source Sources::resolve(const ObjectId &id, const SourceDefinitions &definitions, int depth)
{
    const Manifest definition = definitions.value(id);
    const Location location = definition.origin.start;
    if (depth > maxSourceDepth) {
        const QString message = u"Sources are made from each other more than %1 deep."_s.arg(maxSourceDepth);
        return {State::Failed, message, {}, location};
    }
    const auto artifactOf = [&](const Source &source) { return asArtifact(source, definition, definitions, depth); };
    if (isMapped(id)) {
        const QString folder = m_checkout.sourceFolders.value(id);
        const QString message = u"It is mapped to %1."_s.arg(m_checkout.absolutePath(folder));
        return artifactOf({State::Ready, message, filesIn(folder), location});
    }
    if (definition.id.type == artifactGeneratorKind)
        return generated(id, definitions, depth);
    if (!knows(id, definitions))
        return artifactOf(undefined(id));
    if (isCheckout(id, definition))
        return artifactOf({State::Ready, u"It is this checkout."_s, filesIn(m_checkout.root), location});
    if (m_fetches && (id.type == gitRepositoryKind || id.type == ociRepositoryKind))
        return artifactOf(fetched(definition));
    return {State::Skipped, u"A %1 is not fetched."_s.arg(id.type.kind) + howToMap(id), {}, location};
}

Source Sources::undefined(const ObjectId &id)
{
    if (id.name == fluxNamespace && id.type != externalArtifactKind) {
        return {.message = u"Nothing in the checkout defines it, so it is taken to be the checkout."_s,
                .tree = filesIn(m_checkout.root),
                .isAssumed = true};
    }
    if (!m_operatorSources)
        m_operatorSources = operatorSources(fluxManifestsIn(*m_checkout.tree, m_stop));
    if (m_operatorSources->contains(id))
        return {State::Ready, u"The Flux Operator makes it of this checkout."_s, filesIn(m_checkout.root)};
    return {
        .state = State::Failed, .message = u"Nothing in the checkout defines it."_s + howToMap(id), .isMissing = true};
}

Source Sources::fetched(const Manifest &definition)
{
    const QJsonObject spec = definition.json[u"spec"].toObject();
    const QByteArray key = (Digest() << definition.id.text() << compactJson(spec)).result();
    if (m_fetched.contains(key))
        return m_fetched.value(key);
    const Result<RemoteArtifact> artifact = definition.id.type == gitRepositoryKind
                                                ? fetchGitRepository(definition, m_remotes)
                                                : fetchOciRepository(definition, m_remotes);
    if (!artifact && isAwaited(artifact.error()))
        return {State::Pending, artifact.error().message, {}, definition.origin.start};
    Source &source = m_fetched[key];
    if (!artifact) {
        source = {State::Failed, artifact.error().message + howToMap(definition.id), {}, artifact.error().location};
        source.isUnfetched = true;
        return source;
    }
    const QString digits = artifact->revision.section(u':', -1).left(12);
    const QString revision = artifact->name.isEmpty() ? digits : artifact->name + u'@' + digits;
    const QString message = u"It is %1, at %2."_s.arg(Remote{.url = spec[u"url"].toString()}.text(), revision);
    source = {State::Ready, message, artifact->tree, definition.origin.start};
    source.revision = artifact->revision;
    source.tag = artifact->name;
    return source;
}

Result<SourceTreePtr> Sources::remoteBases(const QList<RemoteBase> &bases)
{
    Digest digest;
    for (const RemoteBase &base : bases)
        digest << base.mountPoint();
    const QByteArray key = digest.result();
    if (m_trees.contains(key))
        return m_trees.value(key);
    Result<SourceTreePtr> tree = fetchRemoteBases(bases, m_remotes);
    if (tree)
        m_trees.insert(key, tree);
    return tree;
}

SourceTreePtr Sources::filesIn(const QString &folder)
{
    if (SourceTreePtr outside = m_checkout.outsideTrees.value(folder))
        return outside;
    const QByteArray key = folder.toUtf8();
    if (!m_trees.contains(key))
        m_trees.insert(key, std::make_shared<const SourceTree>(m_checkout.tree->subtree(folder)));
    return *m_trees.value(key);
}

Source Sources::asArtifact(Source source, const Manifest &definition, const SourceDefinitions &definitions, int depth)
{
    const QJsonValue spec = definition.json[u"spec"];
    if (!source.tree || spec[u"layerSelector"][u"operation"] == "copy"_L1)
        return source;
    const QString ignore = spec[u"ignore"].toString();
    Digest digest;
    digest << reinterpret_cast<qint64>(source.tree.get()) << ignore;

    QList<std::pair<QJsonValue, SourceTreePtr>> includes;
    for (const QJsonValue include : m_fetches ? spec[u"include"].toArray() : QJsonArray()) {
        const ObjectId id{gitRepositoryKind, definition.id.namespaceName, include[u"repository"][u"name"].toString()};
        Source included = resolve(id, definitions, depth + 1);
        if (!included.tree) {
            included.message.prepend(u"It includes %1. "_s.arg(id.text()));
            included.isMissing = false;
            return included;
        }
        includes.append({include, included.tree});
        source.madeFrom.append(id);
        digest << reinterpret_cast<qint64>(included.tree.get()) << compactJson(include.toObject());
    }

    const QByteArray key = digest.result();
    if (!m_trees.contains(key)) {
        SourceTree files = *source.tree;
        for (const auto &[include, tree] : std::as_const(includes)) {
            const QString to = include[u"toPath"].toString(include[u"repository"][u"name"].toString());
            files.graft(confinedPath(to), tree->subtree(confinedPath(include[u"fromPath"].toString())));
        }
        m_trees.insert(key, std::make_shared<const SourceTree>(files.asArtifact(ignore)));
    }
    source.tree = *m_trees.value(key);
    return source;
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
    Digest digest;
    digest << id.text() << compactJson(generator.json[u"spec"].toObject());
    QHash<QString, SourceTreePtr> trees;
    for (const auto &[alias, inputId] : artifact.sources.asKeyValueRange()) {
        const Source input = resolve(inputId, definitions, depth + 1);
        source.isUnfetched = input.isUnfetched;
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
