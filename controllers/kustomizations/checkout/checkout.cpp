#include "controllers/kustomizations/checkout/checkout.h"

#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/source/ignorerules.h"
#include "controllers/kustomizations/specs/artifactgenerator.h"

#include <QDir>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// As in clusters/europe/production.
constexpr int maxLevelsAboveEntry = 3;

Result<QString> folderAt(const QString &path, const QString &role)
{
    const QFileInfo info(path);
    if (info.isDir() && info.isReadable())
        return info.canonicalFilePath();
    const QString cause = info.isDir() ? u"cannot be read"_s : u"is not a folder"_s;
    return failure(Error::Kind::BadInput,
                   u"The %1 %2 %3."_s.arg(role, path, info.exists() ? cause : u"does not exist"_s));
}

Result<SourceTreePtr> shared(Result<SourceTree> tree)
{
    return std::move(tree).transform(
        [](SourceTree read) { return std::make_shared<const SourceTree>(std::move(read)); });
}

/// The folders that the entry's objects expect to find in the source.
QStringList expectedFolders(const Checkout &checkout, const StopToken &stop)
{
    static const QRegularExpression fromWildcard(uR"(/?[^/]*[*?\[].*)"_s);
    QStringList paths;
    for (const Definition &definition : checkout.scanEntry(stop).value_or(Inputs()).definitions) {
        if (Kustomization::isOne(definition)) {
            const Kustomization kustomization(definition);
            if (!kustomization.source || kustomization.source->type != externalArtifactKind)
                paths.append(kustomization.path);
        } else if (definition.id.type == artifactGeneratorKind) {
            for (const GeneratedArtifact &artifact : GeneratedArtifact::allOf(definition)) {
                for (CopyRule rule : artifact.rules)
                    paths.append(rule.from.remove(fromWildcard));
            }
        }
    }
    paths.removeIf([](const QString &path) { return path.contains(u"..") || confinedPath(path).isEmpty(); });
    std::ranges::transform(paths, paths.begin(), confinedPath);
    paths.removeDuplicates();
    return paths;
}

/// The folder from which most paths resolve, unless one does from the top. Ties go to one around the entry.
QString subfolderAsRoot(const Checkout &checkout, const StopToken &stop)
{
    const QStringList paths = expectedFolders(checkout, stop);
    const auto resolvedFrom = [&](const QString &folder) {
        const auto resolves = [&](const QString &path) { return checkout.tree->contains(childPath(folder, path)); };
        return stop.stop_requested() ? 0 : std::ranges::count_if(paths, resolves);
    };
    if (paths.isEmpty() || resolvedFrom({}) > 0)
        return {};
    const auto rank = [&](const QString &folder) {
        return std::tuple(-resolvedFrom(folder), !isWithin(checkout.entry, folder), folder.size(), folder);
    };
    const QString best = std::ranges::min(checkout.tree->folders(), {}, rank);
    return resolvedFrom(best) > 0 ? best : QString();
}

/// A download has no .git to mark its top. Its paths must not lure us into the home folder, or above it.
std::optional<QString> ancestorAsRoot(const Checkout &checkout, const StopToken &stop)
{
    const QStringList paths = expectedFolders(checkout, stop);
    QString folder = checkout.folder;
    for (int level = 0; level <= maxLevelsAboveEntry; ++level, folder = parentPath(folder)) {
        if (folder.count(u'/') < 2 || isWithin(QDir::home().canonicalPath(), folder))
            break;
        const auto resolves = [&folder](const QString &path) { return QFileInfo::exists(childPath(folder, path)); };
        if (std::ranges::any_of(paths, resolves))
            return level > 0 ? std::optional(folder) : std::nullopt;
    }
    return std::nullopt;
}

Result<Checkout> withFilesListed(const QString &folder, const QString &entry, const StopToken &stop)
{
    Checkout checkout{.folder = folder, .entry = pathBelow(entry, folder)};
    return shared(checkout.listFiles(stop)).transform([&checkout](const SourceTreePtr &tree) {
        checkout.tree = tree;
        return checkout;
    });
}

Result<Checkout> withGivenRoot(const QString &entry, const QString &root, const StopToken &stop)
{
    const QString top = isWithin(entry, root) ? root : gitTopOf(entry).value_or(entry);
    if (!isWithin(root, top))
        return failure(Error::Kind::BadInput,
                       u"The entry %1 and the root %2 are not in one repository."_s.arg(entry, root));
    Result<Checkout> checkout = withFilesListed(top, entry, stop);
    if (checkout)
        checkout->root = pathBelow(root, top);
    return checkout;
}

Result<Checkout> withFoundRoot(const QString &entry, const StopToken &stop)
{
    const std::optional<QString> top = gitTopOf(entry);
    Result<Checkout> checkout = withFilesListed(top.value_or(entry), entry, stop);
    if (!checkout)
        return checkout;
    const std::optional<QString> ancestor = top ? std::nullopt : ancestorAsRoot(*checkout, stop);
    if (!ancestor)
        return checkout->withEntry(checkout->entry, stop);
    checkout = withFilesListed(*ancestor, entry, stop);
    if (checkout)
        checkout->isRootGuessed = true;
    return checkout;
}

Result<Checkout> withSourceFolders(Checkout checkout, const QMap<ObjectId, QString> &folders, const StopToken &stop)
{
    for (const auto &[id, path] : folders.asKeyValueRange()) {
        const Result<QString> folder = folderAt(path, u"folder for %1,"_s.arg(id.text()));
        // Another repository may be cloned into a folder that this one ignores.
        if (folder && isWithin(*folder, checkout.folder)
            && checkout.tree->isFolder(pathBelow(*folder, checkout.folder))) {
            checkout.sourceFolders.insert(id, pathBelow(*folder, checkout.folder));
            continue;
        }
        const Result<SourceTreePtr> tree =
            folder.and_then([&stop](const QString &found) { return shared(workingTree(found, {}, found, stop)); });
        if (!tree)
            return failure(tree.error());
        checkout.sourceFolders.insert(id, *folder);
        checkout.outsideTrees.insert(*folder, *tree);
    }
    return checkout;
}

QStringList scanWith(IgnoreRules rules, const SourceTree &tree, const QString &folder)
{
    static const QRegularExpression unwanted(uR"(\A(\.github|node_modules|templates|crds)\z)"_s);
    static const QRegularExpression wanted(uR"(\.(yaml|yml|json)\z)"_s);
    if (const SourceFilePtr patterns = tree.file(childPath(folder, u".krmignore"_s)))
        rules.add(patterns->text(), folder);
    QStringList found;
    for (const QString &path : tree.entriesOf(folder)) {
        const bool isFolder = tree.isFolder(path);
        if (rules.ignores(path, isFolder) || (isFolder ? baseName(path).contains(unwanted) : !path.contains(wanted)))
            continue;
        found += isFolder && BuildFile::pathsIn(tree, path).isEmpty() ? scanWith(rules, tree, path) : QStringList{path};
    }
    return found;
}

} // namespace

Result<QMap<ObjectId, QString>> parseSourceFolders(const QStringList &assignments)
{
    QMap<ObjectId, QString> folders;
    for (const QString &text : assignments) {
        const QStringList parts = text.section(u'=', 0, 0).trimmed().split(u'/', Qt::SkipEmptyParts);
        const ObjectId id{{sourceGroup, parts.value(0)}, parts.value(1), parts.value(2)};
        folders.insert(id, text.section(u'=', 1));
        if (parts.size() != 3 || !fluxKinds().contains(id.type) || folders.value(id).isEmpty()) {
            return failure(Error::Kind::BadInput, u"\"%1\" is not KIND/NAMESPACE/NAME=FOLDER."_s.arg(text),
                           u"Write it like GitRepository/flux-system/apps=../apps."_s);
        }
    }
    return folders;
}

Result<Checkout> Checkout::open(const Target &target, const StopToken &stop)
{
    const Result<QString> entry = folderAt(target.entry, u"entry"_s);
    if (!entry)
        return failure(entry.error());
    const auto withRoot = [&](const QString &root) { return withGivenRoot(*entry, root, stop); };
    Result<Checkout> checkout =
        target.root.isEmpty() ? withFoundRoot(*entry, stop) : folderAt(target.root, u"root"_s).and_then(withRoot);
    if (!checkout)
        return checkout;
    checkout->remotes = remotesOf(checkout->folder, stop);
    checkout->branch = checkout->remotes.isEmpty() ? QString() : branchOf(checkout->folder, stop);
    return withSourceFolders(*checkout, target.sourceFolders, stop);
}

Result<Checkout> Checkout::at(const QString &ref, const StopToken &stop) const
{
    return mergeBaseWith(folder, ref, stop).and_then([&](const QString &commit) { return atCommit(commit, stop); });
}

Result<Checkout> Checkout::atCommit(const QString &name, const StopToken &stop) const
{
    const auto filesOf = [this](const Commit &commit) { return shared(commit.treeWithItsSubmodules(*tree)); };
    return Commit::read(folder, name, stop).and_then(filesOf).transform([this](const SourceTreePtr &files) {
        Checkout past = *this;
        past.tree = files;
        return past;
    });
}

Result<SourceTree> Checkout::listFiles(const StopToken &stop) const
{
    return workingTree(folder, entry, {}, stop);
}

void Checkout::keepUnchanged(const Checkout &earlier)
{
    const auto keepIn = [](SourceTreePtr &now, const SourceTreePtr &before) {
        auto kept = std::make_shared<SourceTree>(*now);
        if (before)
            kept->keepUnchanged(*before);
        now = kept;
    };
    keepIn(tree, earlier.tree);
    for (const auto &[place, outside] : outsideTrees.asKeyValueRange())
        keepIn(outside, earlier.outsideTrees.value(place));
}

Checkout Checkout::withEntry(const QString &path, const StopToken &stop) const
{
    Checkout moved = *this;
    moved.entry = path;
    moved.root = subfolderAsRoot(moved, stop);
    moved.isRootGuessed = !moved.root.isEmpty();
    return moved;
}

Result<Inputs> Checkout::scanEntry(const StopToken &stop) const
{
    return findOrGenerate(*tree, entry, scanForDiscovery).transform([&](const BuildFile &top) {
        return Inputs::of(top, *tree, stop);
    });
}

QString Checkout::absolutePath(const QString &origin) const
{
    return QDir::cleanPath(QDir(folder).filePath(origin));
}

QString Checkout::rootNote() const
{
    if (!isRootGuessed)
        return {};
    return u"No spec.path resolves from %1, so the source root is taken to be %2."_s.arg(
        root.isEmpty() ? u"the entry"_s : u"the top of the repository"_s, root.isEmpty() ? folder : root + u'/');
}

QStringList scanForDiscovery(const SourceTree &tree, const QString &folder)
{
    return scanWith({}, tree, folder);
}

} // namespace Pilothouse::Flux
