#include "controllers/kustomizations/apply/sources/sourcespec.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/ignorerules.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString branchPrefix = u"refs/heads/"_s;
const QString tagPrefix = u"refs/tags/"_s;

/// In source-controller's order of precedence.
std::optional<Pin> pinOf(const QJsonValue &ref)
{
    if (const QString commit = ref[u"commit"].toString(); !commit.isEmpty())
        return Pin{Pin::Kind::Commit, commit, ref[u"branch"].toString()};
    if (const QString name = ref[u"name"].toString(); !name.isEmpty()) {
        if (name.startsWith(branchPrefix))
            return std::nullopt;
        return Pin{Pin::Kind::Ref, name.section(u'^', 0, 0), name};
    }
    if (const QString tag = ref[u"tag"].toString(); !tag.isEmpty())
        return Pin{Pin::Kind::Ref, tagPrefix + tag, tag};
    if (const QString range = ref[u"semver"].toString(); !range.isEmpty())
        return Pin{Pin::Kind::Range, range};
    return std::nullopt;
}

QString followedBranchOf(const QJsonValue &ref)
{
    const QString branch = ref[u"name"].toString().mid(branchPrefix.size());
    return branch.isEmpty() ? ref[u"branch"].toString(u"master"_s) : branch;
}

SourceTree filtered(const SourceTree &files, const std::function<bool(const QString &)> &keeps)
{
    SourceTree kept;
    for (const auto &[path, file] : files.files().asKeyValueRange()) {
        if (keeps(path))
            kept.addFile(path, file);
    }
    return kept;
}

/// source-controller moves it into place, which fails where there is a folder already.
Result<> insert(SourceTree &files, const Include &include, const SourceTree &included)
{
    const SourceFilePtr single = included.file(include.from);
    if (!included.contains(include.from))
        return failure(Error::Kind::Failed,
                       u"it includes ./%1 of %2, which is not there."_s.arg(include.from, include.name));
    bool isTaken = files.isFolder(include.to) || (!single && files.file(include.to));
    for (QString folder = parentPath(include.to); !files.isFolder(folder); folder = parentPath(folder))
        isTaken = isTaken || files.file(folder);
    if (isTaken)
        return failure(Error::Kind::Failed, u"it includes %1 at ./%2, which is taken."_s.arg(include.name, include.to));

    if (single) {
        files.addFile(include.to, single);
        return {};
    }
    const SourceTree contents = included.subtree(include.from);
    for (const QString &folder : contents.folders())
        files.addFolder(childPath(include.to, folder));
    for (const auto &[path, file] : contents.files().asKeyValueRange())
        files.addFile(childPath(include.to, path), file);
    return {};
}

/// A Bucket has no default patterns, and only its top .sourceignore counts.
SourceTree bucketArtifactOf(const SourceTree &files, const SourceFilePtr &patterns, const QString &ignore)
{
    IgnoreRules rules;
    rules.add(patterns ? patterns->text() : QString());
    rules.add(ignore);
    return filtered(files, [&rules](const QString &path) { return !rules.ignores(path, false); });
}

QString withoutHostsHabits(QString repository)
{
    static const QList<std::pair<QRegularExpression, QString>> habits{
        {QRegularExpression(uR"(\A(?:ssh|altssh|www)\.(github\.com|gitlab\.com|bitbucket\.org)/)"_s), uR"(\1/)"_s},
        {QRegularExpression(uR"(\A(?:ssh\.dev\.azure|vs-ssh\.visualstudio)\.com/v3/)"_s), u"dev.azure.com/"_s},
        {QRegularExpression(uR"(\A([^./]+)\.visualstudio\.com/(?:defaultcollection/)?)"_s), uR"(dev.azure.com/\1/)"_s},
        {QRegularExpression(uR"(/_git/)"_s), u"/"_s},
        // Bitbucket Data Center.
        {QRegularExpression(uR"(\A([^/]+)/scm/(?=[^/]+/[^/]+\z))"_s), uR"(\1/)"_s},
    };
    for (const auto &[pattern, replacement] : habits)
        repository.replace(pattern, replacement);
    return repository;
}

} // namespace

QString Pin::text() const
{
    if (kind == Kind::Ref)
        return value.startsWith(tagPrefix) ? u"the tag "_s + value.sliced(tagPrefix.size()) : value;
    return kind == Kind::Commit ? u"the commit "_s + value.left(7) : u"the range "_s + value;
}

SourceSpec::SourceSpec(const QJsonObject &source)
{
    const QJsonValue spec = source[u"spec"];
    isBucket = typeOf(source).kind == u"Bucket";
    if (spec[u"layerSelector"][u"operation"] != "copy"_L1)
        ignore = spec[u"ignore"].toString();
    if (spec[u"prefix"].isString())
        prefixes.append(spec[u"prefix"].toString());
    if (typeOf(source) != gitRepositoryKind)
        return;

    repository = repositoryIdentity(spec[u"url"].toString());
    pin = pinOf(spec[u"ref"]);
    branch = pin ? QString() : followedBranchOf(spec[u"ref"]);
    verifiesSignatures = spec[u"verify"].isObject();
    recursesSubmodules = spec[u"recurseSubmodules"].toBool();
    for (const QString &path : stringsOf(spec[u"sparseCheckout"]))
        prefixes.append(path.startsWith(u"./") ? path.sliced(2) : path);
    for (const QJsonValue entry : spec[u"include"].toArray()) {
        const QString name = entry[u"repository"][u"name"].toString();
        const QString to = entry[u"toPath"].toString();
        includes.append({name, confinedPath(entry[u"fromPath"].toString()), confinedPath(to.isEmpty() ? name : to)});
    }
}

Result<SourceTree> SourceSpec::artifactOf(SourceTree files, const QStringList &submodules,
                                          const QList<SourceTreePtr> &included) const
{
    const SourceFilePtr topPatterns = files.file(u".sourceignore"_s);
    const QStringList emptied = recursesSubmodules ? QStringList() : submodules;
    const auto isWanted = [&](const QString &path) {
        // Flux compares text, and not whole names: "app" brings "apps" too.
        const auto starts = [&path](const QString &prefix) { return path.startsWith(prefix); };
        const auto holds = [&path](const QString &submodule) { return isWithin(path, submodule); };
        return (prefixes.isEmpty() || std::ranges::any_of(prefixes, starts)) && std::ranges::none_of(emptied, holds);
    };
    if (!prefixes.isEmpty() || !emptied.isEmpty())
        files = filtered(files, isWanted);
    if (isBucket)
        return bucketArtifactOf(files, topPatterns, ignore);

    for (const QString &prefix : prefixes) {
        if (!files.contains(confinedPath(prefix)))
            return failure(Error::Kind::Failed, u"its sparseCheckout names %1, which does not exist."_s.arg(prefix));
    }
    for (qsizetype i = 0; i < includes.size(); ++i) {
        if (const Result<> inserted = insert(files, includes[i], *included[i]); !inserted)
            return failure(inserted.error());
    }
    return files.asArtifact(ignore);
}

bool isAmong(const QString &repository, const QStringList &remotes)
{
    return !repository.isEmpty() && std::ranges::contains(remotes, withoutHostsHabits(repository), withoutHostsHabits);
}

} // namespace Pilothouse::Flux
