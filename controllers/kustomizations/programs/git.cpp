#include "controllers/kustomizations/programs/git.h"

#include "controllers/kustomizations/programs/program.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

namespace Pilothouse::Flux {
namespace {

/// None outside a repository, or if Git fails.
QStringList answersTo(const QString &folder, const QStringList &arguments, QChar separator = u'\n')
{
    const QByteArray output = gitTopOf(folder) ? runGit(folder, arguments, {}).value_or(QByteArray()) : QByteArray();
    return QString::fromUtf8(output).split(separator, Qt::SkipEmptyParts);
}

bool isTopOfRepository(const QString &folder)
{
    return QFileInfo::exists(folder + u"/.git"_s);
}

/// Untracked files and folders only, since a pattern does not touch what is committed.
QStringList ignoredIn(const QString &folder, const StopToken &stop)
{
    const QStringList arguments{u"ls-files"_s,           u"-z"_s,         u"--others"_s, u"--ignored"_s,
                                u"--exclude-standard"_s, u"--directory"_s};
    const QByteArray listing = runGit(folder, arguments, stop).value_or(QByteArray());
    QStringList paths = QString::fromUtf8(listing).split(u'\0', Qt::SkipEmptyParts);
    std::ranges::transform(paths, paths.begin(), confinedPath);
    return paths;
}

/// Git itself does not look past the end of a shallow clone, but its last commit still names its parents.
bool isParentOfHead(const QString &folder, const QString &commit, const StopToken &stop)
{
    const QByteArray head = runGit(folder, {u"cat-file"_s, u"commit"_s, u"HEAD"_s}, stop).value_or(QByteArray());
    return head.left(head.indexOf("\n\n")).contains(QByteArray("\nparent ").append(commit.toLatin1()));
}

bool hasObjectName(const QByteArray &bytes, const QByteArray &name)
{
    QCryptographicHash hash(name.size() == 40 ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256);
    hash.addData(QByteArray("blob ").append(QByteArray::number(bytes.size())).append('\0'));
    hash.addData(bytes);
    return hash.result().toHex() == name;
}

/// Line endings that Git converted on checkout are no change.
bool isBlob(const SourceFilePtr &file, const QByteArray &name)
{
    if (!file || !file->bytes())
        return false;
    QByteArray bytes = *file->bytes();
    return hasObjectName(bytes, name) || hasObjectName(bytes.replace("\r\n", "\n"), name);
}

} // namespace

Result<QByteArray> runGit(const QString &folder, const QStringList &arguments, const StopToken &stop)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // A hook's variables would point Git elsewhere, and a partial clone would fetch with the repository's own commands.
    for (const QString &name : {u"GIT_DIR"_s, u"GIT_WORK_TREE"_s, u"GIT_INDEX_FILE"_s})
        environment.remove(name);
    environment.insert(u"GIT_ALLOW_PROTOCOL"_s, u"none"_s);
    return runProgram({u"git"_s, QStringList{u"-c"_s, u"core.fsmonitor=false"_s} + arguments, folder, environment},
                      stop);
}

std::optional<QString> gitTopOf(const QString &folder)
{
    for (QString candidate = folder; !candidate.isEmpty(); candidate = parentPath(candidate)) {
        if (isTopOfRepository(candidate))
            return candidate;
    }
    return std::nullopt;
}

QString repositoryIdentity(const QString &url)
{
    static const QRegularExpression scpForm(uR"(\A([^/:]+):(?!//))"_s);
    static const QRegularExpression ending(uR"((\.git)?/*\z)"_s);
    const QUrl parsed(url.trimmed().replace(scpForm, uR"(ssh://\1/)"_s));
    return childPath(parsed.host(), confinedPath(parsed.path().remove(ending))).toLower();
}

QStringList remotesOf(const QString &folder, const StopToken &stop)
{
    if (!gitTopOf(folder))
        return {};
    const Result<QByteArray> lines = runGit(folder, {u"config"_s, u"--get-regexp"_s, uR"(^remote\..*\.url$)"_s}, stop);
    QStringList remotes;
    for (const QString &line : QString::fromUtf8(lines.value_or(QByteArray())).split(u'\n', Qt::SkipEmptyParts))
        remotes.append(repositoryIdentity(line.section(u' ', 1)));
    return remotes;
}

QString branchOf(const QString &folder, const StopToken &stop)
{
    return QString::fromUtf8(runGit(folder, {u"symbolic-ref"_s, u"--short"_s, u"HEAD"_s}, stop).value_or(QByteArray()))
        .trimmed();
}

QStringList rewrittenRemotesOf(const QString &folder)
{
    QStringList remotes;
    // Each line is "NAME<tab>URL (fetch)".
    for (const QString &line : answersTo(folder, {u"remote"_s, u"--verbose"_s}))
        remotes.append(repositoryIdentity(line.section(u'\t', 1).section(u" ("_s, 0, 0)));
    remotes.removeAll(QString());
    return remotes;
}

QStringList refsNaming(const QString &folder, const QString &commit)
{
    return answersTo(folder, {u"for-each-ref"_s, u"--format=%(refname)"_s, u"--points-at="_s + commit});
}

QString submoduleCommitOf(const QString &folder, const QString &commit, const QString &path)
{
    return answersTo(folder, {u"rev-parse"_s, u"--verify"_s, u"%1:./%2"_s.arg(commit, path)}).value(0);
}

QSet<QString> skippedFilesOf(const QString &folder)
{
    QSet<QString> paths;
    for (const QString &record : answersTo(folder, {u"ls-files"_s, u"-z"_s, u"-t"_s}, u'\0')) {
        if (record.startsWith(u"S "))
            paths.insert(record.sliced(2));
    }
    return paths;
}

Result<QString> commitNamed(const QString &folder, const QString &ref, const StopToken &stop)
{
    const QStringList arguments{u"rev-parse"_s, u"--verify"_s, u"--end-of-options"_s, ref + u"^{commit}"_s};
    if (const Result<QByteArray> name = gitTopOf(folder) ? runGit(folder, arguments, stop) : cancelled())
        return QString::fromLatin1(name->trimmed());
    return failure(Error::Kind::BadInput, u"Git has no commit \"%1\" in %2."_s.arg(ref, folder));
}

Result<QString> mergeBaseWith(const QString &folder, const QString &ref, const StopToken &stop)
{
    if (!gitTopOf(folder))
        return failure(Error::Kind::BadInput, u"%1 is not in a Git repository, so it has no %2."_s.arg(folder, ref));
    const Result<QString> other = commitNamed(folder, ref, stop);
    if (!other) {
        return failure(Error::Kind::BadInput, u"Git cannot read \"%1\" in %2."_s.arg(ref, folder),
                       u"Name a branch, tag or commit that is here. A shallow clone may have to fetch it first."_s);
    }
    QStringList arguments{u"merge-base"_s, *other, u"HEAD"_s};
    // In the middle of a merge, the working tree already has what is being merged.
    if (const Result<QString> merging = commitNamed(folder, u"MERGE_HEAD"_s, stop))
        arguments.append(*merging);
    if (const Result<QByteArray> base = runGit(folder, arguments, stop))
        return QString::fromLatin1(base->trimmed());
    if (isParentOfHead(folder, *other, stop))
        return other;
    return failure(Error::Kind::BadInput, u"\"%1\" and HEAD have no commit in common in %2."_s.arg(ref, folder),
                   u"A shallow clone needs more history: run git fetch --unshallow."_s);
}

Result<SourceTree> workingTree(const QString &folder, const QString &entry, const QString &originPrefix,
                               const StopToken &stop)
{
    const auto gitIgnores = [&](const QString &parent) {
        // A submodule has patterns of its own.
        const QString place = childPath(folder, parent);
        QStringList paths = gitTopOf(place) ? ignoredIn(place, stop) : QStringList();
        for (QString &path : paths)
            path = childPath(parent, path);
        const auto holdsEntry = [&entry](const QString &path) { return isWithin(entry, path); };
        return std::ranges::any_of(paths, holdsEntry) ? QStringList() : paths;
    };
    return SourceTree::ofFolder(folder, originPrefix, gitIgnores, stop);
}

Result<Commit> Commit::read(const QString &folder, const QString &ref, const StopToken &stop)
{
    if (!gitTopOf(folder))
        return failure(Error::Kind::BadInput, u"%1 is not in a Git repository, so it has no %2."_s.arg(folder, ref));
    const Result<QByteArray> listing =
        runGit(folder, {u"ls-tree"_s, u"-r"_s, u"-z"_s, u"--end-of-options"_s, ref}, stop);
    if (!listing) {
        const QString cause = listing.error().message.section(u'\n', 0, 0).remove(u"fatal: "_s);
        return failure(Error::Kind::BadInput, u"Git cannot read \"%1\" in %2: %3"_s.arg(ref, folder, cause),
                       u"Name a branch, tag or commit that is here. A shallow clone may have to fetch it first."_s);
    }

    Commit commit;
    commit.m_folder = folder;
    commit.m_stop = stop;
    // Each record is "MODE TYPE NAME<tab>PATH".
    for (const QByteArray &record : listing->split('\0')) {
        const qsizetype tab = record.indexOf('\t');
        const QString path = QString::fromUtf8(record.mid(tab + 1));
        if (tab < 0 || resolvePath({}, path) != path)
            continue;
        const QByteArray name = record.first(tab).split(' ').last();
        if (!record.isValidUtf8())
            commit.m_misnamed.insert(path);
        if (record.startsWith("120"))
            commit.m_links.append(path);
        else if (record.startsWith("160"))
            commit.m_submoduleCommits.insert(commit.m_submodules.emplaceBack(path), QString::fromLatin1(name));
        else
            commit.m_blobs.insert(path, name);
    }
    return commit;
}

void Commit::addTo(SourceTree &tree, const QString &prefix, const SourceTree &working) const
{
    for (const auto &[own, name] : m_blobs.asKeyValueRange()) {
        const QString path = childPath(prefix, own);
        const auto load = [folder = m_folder, name, current = working.file(path), stop = m_stop] {
            return isBlob(current, name) ? current->bytes()
                                         : runGit(folder, {u"cat-file"_s, u"blob"_s, QString::fromLatin1(name)}, stop);
        };
        tree.addFile(path, m_misnamed.contains(own) ? misnamedFile(path) : std::make_shared<SourceFile>(path, load));
    }
    for (const QString &path : m_links)
        tree.omit(childPath(prefix, path), SourceTree::Omission::SymbolicLink);
}

Result<> Commit::addSubmodulesTo(SourceTree &tree, const QString &prefix, const SourceTree &working) const
{
    for (const QString &own : m_submodules) {
        const QString path = childPath(prefix, own);
        const QString folder = childPath(m_folder, own);
        const QString name = m_submoduleCommits.value(own);
        tree.addFolder(path);
        const bool isCheckedOut = isTopOfRepository(folder);
        if (!isCheckedOut) {
            // Then it is empty on both sides, which is right only if it has not moved.
            const Result<QByteArray> staged = runGit(m_folder, {u"rev-parse"_s, u":./"_s + own}, m_stop);
            if (staged && staged->trimmed() == name.toLatin1())
                continue;
        }
        const Result<Commit> submodule = isCheckedOut ? read(folder, name, m_stop) : cancelled();
        if (!submodule) {
            return failure(
                Error::Kind::BadInput,
                u"The submodule %1 has changed, and its earlier commit %2 is not here."_s.arg(path, name.left(7)),
                u"Check it out with its history: run git submodule update --init, and git fetch in it."_s);
        }
        submodule->addTo(tree, path, working);
        if (const Result<> nested = submodule->addSubmodulesTo(tree, path, working); !nested)
            return nested;
    }
    return {};
}

Result<SourceTree> Commit::treeWithItsSubmodules(const SourceTree &working) const
{
    SourceTree tree;
    addTo(tree, {}, working);
    return addSubmodulesTo(tree, {}, working).transform([&tree] { return tree; });
}

SourceTree Commit::tree(const SourceTree &working) const
{
    SourceTree tree;
    addTo(tree, {}, working);
    for (const QString &submodule : m_submodules) {
        const SourceTree contents = working.subtree(submodule);
        for (const auto &[path, file] : contents.files().asKeyValueRange())
            tree.addFile(childPath(submodule, path), file);
    }
    return tree;
}

SourceTree Commit::treeWith(const QStringList &changes, const SourceTree &working) const
{
    const QSet<QString> changed(changes.cbegin(), changes.cend());
    const SourceTree checkedOut = tree(working);
    SourceTree result;
    for (const auto &[path, file] : checkedOut.files().asKeyValueRange()) {
        const auto load = [file, name = m_blobs.value(path)] {
            const bool wasConverted = file->bytes() && !name.isEmpty() && !hasObjectName(*file->bytes(), name);
            return wasConverted ? Result<QByteArray>(QByteArray(*file->bytes()).replace("\r\n", "\n")) : file->bytes();
        };
        if (!changed.contains(path))
            result.addFile(path, std::make_shared<SourceFile>(path, load));
    }
    for (const QString &path : changes) {
        if (const SourceFilePtr file = working.file(path))
            result.addFile(path, file);
    }
    for (const QString &path : m_links)
        result.omit(path, SourceTree::Omission::SymbolicLink);
    return result;
}

Result<QStringList> Commit::changesIn(const SourceTree &working) const
{
    const auto listing =
        runGit(m_folder, {u"ls-files"_s, u"-z"_s, u"--cached"_s, u"--others"_s, u"--exclude-standard"_s}, m_stop);
    if (!listing)
        return failure(listing.error());
    QStringList paths = QString::fromUtf8(*listing).split(u'\0');
    paths.removeIf([&](const QString &path) { return m_blobs.contains(path) || !working.file(path); });
    for (const auto &[path, name] : m_blobs.asKeyValueRange()) {
        if (m_stop.stop_requested())
            return cancelled();
        if (m_misnamed.contains(path) ? !working.file(path) : !isBlob(working.file(path), name))
            paths.append(path);
    }
    for (const QString &submodule : m_submodules) {
        if (!working.entriesOf(submodule).isEmpty())
            paths.append(submodule);
    }
    paths.sort();
    return paths;
}

} // namespace Pilothouse::Flux
