#include "controllers/kustomizations/apply/rendering/localsources.h"

#include "controllers/kustomizations/apply/sources/mismatch.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

constexpr int maxDepth = 6;
const QString localPrefix = u"local@sha256:"_s;

/// Reads every file, which also fixes its contents.
QString localRevisionOf(const SourceTree &tree)
{
    QStringList paths = tree.files().keys();
    paths.sort();
    Digest digest;
    for (const QString &path : std::as_const(paths))
        digest << path << tree.file(path)->digest();
    return localPrefix + QString::fromLatin1(digest.result().toHex());
}

/// What an earlier member of the chain will write, or else the cluster's, or else the checkout's.
QJsonObject effectiveOf(const ObjectId &id, const QJsonObject &live, const QJsonObject &written, const Round &round)
{
    return round.foreseen.value(clusterDestination).value(id, live.isEmpty() ? written : live);
}

/// Not as NotFound, which would say that of the Kustomization.
std::unexpected<Error> obstacle(const QString &context, Error error)
{
    error.message.prepend(context + u": "_s);
    if (error.kind == Error::Kind::NotFound)
        error.kind = Error::Kind::Failed;
    return cannotApply({}, error);
}

} // namespace

LocalSources::LocalSources(Cluster &cluster, Artifacts &artifacts)
    : m_home{&cluster}
    , m_artifacts(artifacts)
{
}

Task<Result<LocalSource>> LocalSources::resolve(ObjectId id, QString parentBranch, const Round *round, StopToken stop,
                                                int depth)
{
    if (depth > maxDepth)
        co_return cannotApply(
            {}, u"Sources are made from each other more than %1 deep, at %2."_s.arg(maxDepth).arg(id.text()));
    const Result<QJsonObject> live = co_await lookUp(m_home, id, {}, stop);
    if (!live)
        co_return obstacle(u"The checkout cannot be compared with "_s + id.text(), live.error());
    const WorkingCopyPtr copy = round->choices.copy;
    const Manifest definition = copy->catalog.sourceDefinitions.value(id);
    const QJsonObject written = definition.id == id ? definition.json : QJsonObject();
    const SourceFacts facts{id, *live, written, effectiveOf(id, *live, written, *round), parentBranch};
    if (id.type == externalArtifactKind && !copy->mapped.contains(id))
        co_return co_await generated(facts, round, stop, depth);
    co_return co_await fetched(facts, round, stop, depth);
}

Task<Result<LocalSource>> LocalSources::fetched(SourceFacts facts, const Round *round, StopToken stop, int depth)
{
    const WorkingCopyPtr copy = round->choices.copy;
    const Standing standing = Standing::of(facts, *copy);
    if (standing.refusal)
        co_return LocalSource{failure(*standing.refusal)};
    const Clone &clone = *standing.clone;
    SourceSpec spec(facts.effective);
    if (!clone.emptySubmodules.isEmpty() && (spec.recursesSubmodules || SourceSpec(facts.written).recursesSubmodules)) {
        co_return cannotApply({}, u"The submodule %1 is not checked out, so its objects would be pruned. "
                                  "Run git submodule update --init."_s.arg(clone.emptySubmodules.first()));
    }
    // A folder that stands for any other kind of source is taken whole.
    spec.recursesSubmodules = spec.recursesSubmodules || facts.id.type != gitRepositoryKind;

    LocalSource source{{}, spec.branch, standing.mismatches};
    if (!spec.prefixes.isEmpty())
        source.remarks.append(u"Its source takes only %1."_s.arg(listed(spec.prefixes, 12)));
    Ingredients ingredients{{clone.tree}, facts.effective.value(u"spec"), standing.root, standing.revision};
    for (const Include &include : std::as_const(spec.includes)) {
        const ObjectId id{gitRepositoryKind, facts.id.namespaceName, include.name};
        const Result<LocalSource> inner = co_await resolve(id, spec.branch, round, stop, depth + 1);
        if (!inner)
            co_return inner;
        Result<Revision> included = inner->revision;
        if (!included)
            included = co_await m_artifacts.of(id, stop);
        if (!included)
            co_return obstacle(u"Its source includes %1, which is not in the checkout"_s.arg(id.text()),
                               included.error());
        if (included->name.startsWith(localPrefix))
            ingredients.revision.clear();
        ingredients.trees.append(included->tree);
        source.mismatches += inner->mismatches;
        source.remarks.append(u"Its source includes %1 at ./%2, from %3 %4."_s.arg(
            id.name, include.to, inner->revision ? u"the checkout,"_s : u"the cluster's artifact,"_s,
            shortRevision(included->name)));
    }

    QStringList submodules;
    for (const QString &path : clone.submodules) {
        if (isWithin(path, standing.root))
            submodules.append(pathBelow(path, standing.root));
    }
    const auto work = [spec, ingredients, submodules] {
        const SourceTree files = ingredients.trees.first()->subtree(ingredients.root);
        return spec.artifactOf(files, submodules, ingredients.trees.sliced(1));
    };
    const Result<Revision> revision = co_await make(facts.id, ingredients, work, stop);
    if (!revision)
        co_return std::unexpected(revision.error());
    source.revision = *revision;
    co_return source;
}

Task<Result<LocalSource>> LocalSources::generated(SourceFacts facts, const Round *round, StopToken stop, int depth)
{
    const auto elsewhere = [&facts](const QString &why) {
        return LocalSource{failure(Error::Kind::Refused, u"Its source, %1, %2"_s.arg(facts.id.text(), why))};
    };
    const Manifest written = round->choices.copy->catalog.sourceDefinitions.value(facts.id);
    ObjectId maker = written.id;
    if (const QJsonValue reference = facts.live.value(u"spec")[u"sourceRef"]; reference.isObject())
        maker = {typeOf(reference), reference[u"namespace"].toString(facts.id.namespaceName),
                 reference[u"name"].toString()};
    if (maker.type != artifactGeneratorKind)
        co_return elsewhere(u"is made by no ArtifactGenerator."_s);
    const Result<QJsonObject> live = co_await lookUp(m_home, maker, {}, stop);
    if (!live)
        co_return obstacle(u"The checkout cannot be compared with "_s + maker.text(), live.error());
    Manifest generator(effectiveOf(maker, *live, written.id == maker ? written.json : QJsonObject(), *round));
    generator.id = maker;
    const QList<GeneratedArtifact> artifacts = GeneratedArtifact::allOf(generator);
    const auto artifact = std::ranges::find(artifacts, facts.id, &GeneratedArtifact::id);
    if (artifact == artifacts.end())
        co_return elsewhere(u"is not among those that %1 makes."_s.arg(maker.text()));

    LocalSource source{
        .revision = {}, .branch = facts.parentBranch, .mismatches = mismatchesOfGenerator(written, *artifact)};
    Ingredients ingredients{{}, generator.json.value(u"spec")};
    QHash<QString, SourceTreePtr> trees;
    for (const auto &[alias, id] : artifact->sources.asKeyValueRange()) {
        const Result<LocalSource> input = co_await resolve(id, facts.parentBranch, round, stop, depth + 1);
        if (!input || !input->revision)
            co_return input;
        ingredients.trees.append(input->revision->tree);
        trees.insert(alias, input->revision->tree);
        source.mismatches += input->mismatches;
        source.remarks += input->remarks;
    }
    const auto work = [rules = *artifact, trees] { return rules.compose(trees); };
    const Result<Revision> revision = co_await make(facts.id, ingredients, work, stop);
    if (!revision)
        co_return std::unexpected(revision.error());
    source.revision = *revision;
    co_return source;
}

Task<Result<Revision>> LocalSources::make(ObjectId id, Ingredients ingredients,
                                          std::function<Result<SourceTree>()> work, StopToken stop)
{
    if (const auto known = m_made.constFind(id); known != m_made.cend() && known->first == ingredients)
        co_return known->second;
    const auto makeAndName = [work, name = ingredients.revision] {
        return work().transform([&name](const SourceTree &tree) {
            return Revision{std::make_shared<const SourceTree>(tree), name.isEmpty() ? localRevisionOf(tree) : name};
        });
    };
    const Result<Revision> revision = (co_await onWorker(makeAndName, stop)).value_or(cancelled());
    if (!revision)
        co_return obstacle(u"The checkout makes no artifact for "_s + id.text(), revision.error());
    m_made.insert(id, {ingredients, *revision});
    co_return *revision;
}

} // namespace Pilothouse::Flux
