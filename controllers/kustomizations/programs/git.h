#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

#include <QSet>

namespace Pilothouse::Flux {

// Git only reads its own objects and refs, so none of a repository's hooks, filters or monitors runs.
// These block, so call them on a worker.

/// Its standard output. It can fetch nothing.
Result<QByteArray> runGit(const QString &folder, const QStringList &arguments, const StopToken &stop);

/// The nearest folder at or above \a folder that holds ".git".
std::optional<QString> gitTopOf(const QString &folder);

/// The host and path of a repository's address, without its scheme, user, port or ".git".
QString repositoryIdentity(const QString &url);
/// The identity of each remote of the repository around \a folder.
QStringList remotesOf(const QString &folder, const StopToken &stop = {});
/// Empty if none is checked out.
QString branchOf(const QString &folder, const StopToken &stop = {});

/// The identity of each remote, after url.BASE.insteadOf has had its say.
QStringList rewrittenRemotesOf(const QString &folder);
/// The branches and tags that stand for \a commit, in full.
QStringList refsNaming(const QString &folder, const QString &commit);
/// The commit that \a commit records for the submodule at \a path.
QString submoduleCommitOf(const QString &folder, const QString &commit, const QString &path);
/// The files that Git does not expect in the working tree, as in a sparse checkout.
QSet<QString> skippedFilesOf(const QString &folder);

/// The full name of the commit that \a ref stands for.
Result<QString> commitNamed(const QString &folder, const QString &ref, const StopToken &stop = {});
/// The full name of the last commit that \a ref and the working tree have in common.
Result<QString> mergeBaseWith(const QString &folder, const QString &ref, const StopToken &stop);

/// The files of \a folder that Git has, or would add. If it ignores the very \a entry, that is no part of the
/// repository around it, and all files count.
Result<SourceTree> workingTree(const QString &folder, const QString &entry, const QString &originPrefix,
                               const StopToken &stop);

/// A folder of the working tree as a commit has it.
class Commit
{
public:
    /// Once \a stop is requested, its files can no longer be read either.
    static Result<Commit> read(const QString &folder, const QString &ref, const StopToken &stop = {});

    /// A file that is the same in \a working is taken from there, which saves a process. So are its submodules.
    [[nodiscard]] SourceTree tree(const SourceTree &working) const;
    /// Likewise, but with each submodule at the commit that this one names.
    [[nodiscard]] Result<SourceTree> treeWithItsSubmodules(const SourceTree &working) const;
    /// Its files byte for byte, but with \a changes as \a working has them. So nothing that Git ignores gets in.
    [[nodiscard]] SourceTree treeWith(const QStringList &changes, const SourceTree &working) const;
    [[nodiscard]] const QStringList &submodules() const { return m_submodules; }
    /// The paths at which \a working differs from it, without those that Git ignores. A submodule always counts.
    [[nodiscard]] Result<QStringList> changesIn(const SourceTree &working) const;

private:
    /// Its own files and links, below \a prefix.
    void addTo(SourceTree &tree, const QString &prefix, const SourceTree &working) const;
    Result<> addSubmodulesTo(SourceTree &tree, const QString &prefix, const SourceTree &working) const;

    QString m_folder;
    StopToken m_stop;
    QHash<QString, QByteArray> m_blobs; ///< The object name of each file.
    QSet<QString> m_misnamed;
    QStringList m_links;
    QStringList m_submodules;
    QHash<QString, QString> m_submoduleCommits;
};

} // namespace Pilothouse::Flux
