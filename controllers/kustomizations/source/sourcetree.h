#pragma once

#include "controllers/kustomizations/source/footprint.h"
#include "controllers/kustomizations/source/paths.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

struct FolderEntry;

/// The files and folders of a source at one moment. Everything that a render reads comes through here, which is what
/// confines it: there is no way to name anything outside, and there are no links.
class SourceTree
{
public:
    static constexpr qsizetype maxEntries = 500'000;

    /// Why something that is on disk is not in the tree.
    enum class Omission { SymbolicLink, SpecialFile, Ignored, IgnoredByGit };
    /// Called for the top, and for each folder that holds a ".git". It gives paths, there or deeper, that Git ignores.
    using GitIgnores = std::function<QStringList(const QString &folder)>;

    /// Lists all but ".git". \a originPrefix goes before each file's path where people are shown it.
    static Result<SourceTree> ofFolder(const QString &folder, const QString &originPrefix = {},
                                       const GitIgnores &gitIgnores = {}, const StopToken &stop = {});

    void addFile(const QString &path, const SourceFilePtr &file);
    /// For one that it has.
    void replaceFile(const QString &path, const SourceFilePtr &file) { m_files.insert(path, file); }
    void addFolder(const QString &path);
    /// Adds all of \a other below \a folder.
    void graft(const QString &folder, const SourceTree &other);
    void omit(const QString &path, Omission why) { m_omitted.insert(path, why); }
    /// Takes over the files that \a earlier has read and that are unchanged, so that they are not read again.
    void keepUnchanged(const SourceTree &earlier);
    /// A copy, for one thread, that notes in \a footprint what file(), isFolder(), contains() and entriesOf() answer.
    [[nodiscard]] SourceTree tracedInto(const std::shared_ptr<Footprint> &footprint) const;

    [[nodiscard]] SourceFilePtr file(const QString &path) const;
    [[nodiscard]] const QHash<QString, SourceFilePtr> &files() const { return m_files; }
    [[nodiscard]] bool isFolder(const QString &path) const;
    [[nodiscard]] bool contains(const QString &path) const { return file(path) || isFolder(path); }
    [[nodiscard]] QStringList folders() const { return m_folders.keys(); }
    /// The paths of what is directly in \a folder, in byte order.
    [[nodiscard]] QStringList entriesOf(const QString &folder) const;
    /// Completes "The path …" for one that is not in the tree.
    [[nodiscard]] QString whyAbsent(const QString &path) const;

    [[nodiscard]] SourceTree subtree(const QString &folder) const;
    /// What source-controller would put in an artifact, given the source's spec.ignore.
    [[nodiscard]] SourceTree asArtifact(const QString &specIgnore) const;

private:
    void addListed(const FolderEntry &entry, const QString &path, const QString &origin);
    void addToParent(const QString &path);

    QHash<QString, SourceFilePtr> m_files;
    QHash<QString, QStringList> m_folders{{u""_s, {}}};
    QHash<QString, Omission> m_omitted;
    std::shared_ptr<Footprint> m_footprint;
};

using SourceTreePtr = std::shared_ptr<const SourceTree>;

} // namespace Pilothouse::Flux
