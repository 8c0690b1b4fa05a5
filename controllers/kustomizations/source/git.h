#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

// Only Git's read-only plumbing is used, so none of a repository's hooks, filters or monitors runs.
// These block, so call them on a worker.

/// The nearest folder at or above \a folder that holds ".git".
std::optional<QString> gitTopOf(const QString &folder);

/// The host and path of a repository's address, without its scheme, user, port or ".git".
QString repositoryIdentity(const QString &url);
/// The identity of each remote of the repository around \a folder.
QStringList remotesOf(const QString &folder);
/// Empty if none is checked out.
QString branchOf(const QString &folder);

/// The full name of the commit that \a ref stands for.
Result<QString> commitNamed(const QString &folder, const QString &ref);

/// A folder of the working tree as a commit has it.
class Commit
{
public:
    static Result<Commit> read(const QString &folder, const QString &ref);

    /// A file that is the same in \a working is taken from there, which saves a process.
    [[nodiscard]] SourceTree tree(const SourceTree &working) const;
    /// Its files byte for byte, but with \a changes as \a working has them. So nothing that Git ignores gets in.
    [[nodiscard]] SourceTree treeWith(const QStringList &changes, const SourceTree &working) const;
    [[nodiscard]] const QStringList &submodules() const { return m_submodules; }
    /// The paths at which \a working differs from it, without those that Git ignores. A submodule always counts.
    [[nodiscard]] Result<QStringList> changesIn(const SourceTree &working) const;

private:
    QString m_folder;
    QHash<QString, QByteArray> m_blobs; ///< The object name of each file.
    QStringList m_links;
    QStringList m_submodules;
};

} // namespace Pilothouse::Flux
