#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

#include <QSet>

namespace Pilothouse::Flux {

/// What the user has asked to be rendered. Paths are the file system's.
struct Target
{
    QString entry;
    QString root = {}; ///< Empty to find it.
    QMap<ObjectId, QString> sourceFolders = {}; ///< For sources that are other repositories.

    bool operator==(const Target &) const = default;
};

/// Each is like "GitRepository/flux-system/charts=../charts".
Result<QMap<ObjectId, QString>> parseSourceFolders(const QStringList &assignments);

/// A working tree, or a commit of it, at one moment. Cheap to copy. Making one blocks, so do it on a worker.
struct Checkout
{
    static Result<Checkout> open(const Target &target, const StopToken &stop = {});

    /// The same entry and root, as they were where this branch left \a ref. A pull request compares with that too.
    [[nodiscard]] Result<Checkout> at(const QString &ref, const StopToken &stop = {}) const;
    /// Likewise, at that very commit.
    [[nodiscard]] Result<Checkout> atCommit(const QString &name, const StopToken &stop) const;
    /// What its folder holds now, without what Git ignores.
    [[nodiscard]] Result<SourceTree> listFiles(const StopToken &stop) const;
    /// Takes over the files that \a earlier has read and that are unchanged.
    void keepUnchanged(const Checkout &earlier);
    /// The same files, seen from another entry, with the root found again.
    [[nodiscard]] Checkout withEntry(const QString &path, const StopToken &stop = {}) const;
    /// What is written in the entry's folder.
    [[nodiscard]] Result<Inputs> scanEntry(const StopToken &stop) const;
    [[nodiscard]] QString absolutePath(const QString &origin) const;
    /// Says where the source root was found, if it is not where one would expect.
    [[nodiscard]] QString rootNote() const;

    QString folder; ///< Absolute. The next two, and all origins, are relative to it.
    QString entry = {};
    QString root = {}; ///< What spec.path is relative to.
    bool isRootGuessed = false;
    SourceTreePtr tree = {};
    QStringList remotes = {};
    QString branch = {};
    QMap<ObjectId, QString> sourceFolders = {}; ///< Relative if inside the checkout.
    QHash<QString, SourceTreePtr> outsideTrees = {};
};

/// Discovery's scan of a folder that has no build file. Unlike Flux's, it takes JSON, and keeps out of folders that
/// hold no Kustomizations and of what .krmignore names.
QStringList scanForDiscovery(const SourceTree &tree, const QString &folder);

} // namespace Pilothouse::Flux
