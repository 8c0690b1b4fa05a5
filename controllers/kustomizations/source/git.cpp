#include "controllers/kustomizations/source/git.h"

#include "controllers/kustomizations/source/program.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

namespace Pilothouse::Flux {
namespace {

Result<QByteArray> git(const QString &folder, const QStringList &arguments)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // A hook's variables would point Git elsewhere, and a partial clone would fetch with the repository's own commands.
    for (const QString &name : {u"GIT_DIR"_s, u"GIT_WORK_TREE"_s, u"GIT_INDEX_FILE"_s})
        environment.remove(name);
    environment.insert(u"GIT_ALLOW_PROTOCOL"_s, u"none"_s);
    return runProgram({u"git"_s, QStringList{u"-c"_s, u"core.fsmonitor=false"_s} + arguments, folder, environment});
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

std::optional<QString> gitTopOf(const QString &folder)
{
    for (QString candidate = folder; !candidate.isEmpty(); candidate = parentPath(candidate)) {
        if (QFileInfo::exists(candidate + u"/.git"_s))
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

QStringList remotesOf(const QString &folder)
{
    if (!gitTopOf(folder))
        return {};
    const Result<QByteArray> lines = git(folder, {u"config"_s, u"--get-regexp"_s, uR"(^remote\..*\.url$)"_s});
    QStringList remotes;
    for (const QString &line : QString::fromUtf8(lines.value_or(QByteArray())).split(u'\n', Qt::SkipEmptyParts))
        remotes.append(repositoryIdentity(line.section(u' ', 1)));
    return remotes;
}

QString branchOf(const QString &folder)
{
    return QString::fromUtf8(git(folder, {u"symbolic-ref"_s, u"--short"_s, u"HEAD"_s}).value_or(QByteArray()))
        .trimmed();
}

Result<QString> commitNamed(const QString &folder, const QString &ref)
{
    const QStringList arguments{u"rev-parse"_s, u"--verify"_s, u"--end-of-options"_s, ref + u"^{commit}"_s};
    if (const Result<QByteArray> name = gitTopOf(folder) ? git(folder, arguments) : cancelled())
        return QString::fromLatin1(name->trimmed());
    return failure(Error::Kind::BadInput, u"Git has no commit \"%1\" in %2."_s.arg(ref, folder));
}

Result<Commit> Commit::read(const QString &folder, const QString &ref)
{
    if (!gitTopOf(folder))
        return failure(Error::Kind::BadInput, u"%1 is not in a Git repository, so it has no %2."_s.arg(folder, ref));
    const Result<QByteArray> listing = git(folder, {u"ls-tree"_s, u"-r"_s, u"-z"_s, u"--end-of-options"_s, ref});
    if (!listing) {
        const QString cause = listing.error().message.section(u'\n', 0, 0).remove(u"fatal: "_s);
        return failure(Error::Kind::BadInput, u"Git cannot read \"%1\" in %2: %3"_s.arg(ref, folder, cause),
                       u"Name a branch, tag or commit that is here. A shallow clone may have to fetch it first."_s);
    }

    Commit commit;
    commit.m_folder = folder;
    // Each record is "MODE TYPE NAME<tab>PATH".
    for (const QByteArray &record : listing->split('\0')) {
        const qsizetype tab = record.indexOf('\t');
        const QString path = QString::fromUtf8(record.mid(tab + 1));
        if (tab < 0 || resolvePath({}, path) != path)
            continue;
        if (record.startsWith("120"))
            commit.m_links.append(path);
        else if (record.startsWith("160"))
            commit.m_submodules.append(path);
        else
            commit.m_blobs.insert(path, record.first(tab).split(' ').last());
    }
    return commit;
}

SourceTree Commit::tree(const SourceTree &working) const
{
    SourceTree tree;
    for (const auto &[path, name] : m_blobs.asKeyValueRange()) {
        const auto load = [folder = m_folder, name, current = working.file(path)] {
            return isBlob(current, name) ? current->bytes()
                                         : git(folder, {u"cat-file"_s, u"blob"_s, QString::fromLatin1(name)});
        };
        tree.addFile(path, std::make_shared<SourceFile>(path, load));
    }
    for (const QString &path : m_links)
        tree.omit(path, SourceTree::Omission::SymbolicLink);
    // A submodule's history is another repository's, so it is taken as it stands.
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
    const auto listing = git(m_folder, {u"ls-files"_s, u"-z"_s, u"--cached"_s, u"--others"_s, u"--exclude-standard"_s});
    if (!listing)
        return failure(listing.error());
    QStringList paths = QString::fromUtf8(*listing).split(u'\0');
    paths.removeIf([&](const QString &path) { return m_blobs.contains(path) || !working.file(path); });
    for (const auto &[path, name] : m_blobs.asKeyValueRange()) {
        if (!isBlob(working.file(path), name))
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
