#include "controllers/kustomizations/apply/sources/clone.h"

#include "controllers/kustomizations/programs/git.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

const QString head = u"HEAD"_s;

/// Files that a sparse working tree leaves out have not been deleted.
Result<QStringList> changesIn(const QString &folder, const Commit &commit, const SourceTree &working)
{
    return commit.changesIn(working).transform([&](QStringList changes) {
        const QSet<QString> skipped = skippedFilesOf(folder);
        changes.removeIf([&](const QString &path) {
            return commit.submodules().contains(path) || (skipped.contains(path) && !working.file(path));
        });
        return changes;
    });
}

/// \a tree, with each submodule taken as its own repository has it.
SourceTree withSubmodules(const SourceTree &tree, Clone &clone, const QString &folder, const SourceTree &working,
                          bool isPinned)
{
    SourceTree whole;
    for (const auto &[path, file] : tree.files().asKeyValueRange()) {
        if (!clone.isInSubmodule(path))
            whole.addFile(path, file);
    }
    for (const QString &place : std::as_const(clone.submodules)) {
        whole.addFolder(place);
        const QString inner = childPath(folder, place);
        const QString recorded = submoduleCommitOf(folder, clone.commit, place);
        const Result<Clone> submodule = gitTopOf(inner) == inner && !recorded.isEmpty()
                                            ? Clone::of(inner, working.subtree(place), isPinned ? recorded : QString())
                                            : cancelled();
        if (!submodule) {
            clone.emptySubmodules.append(place);
            continue;
        }
        if (submodule->commit != recorded)
            clone.uncommitted.append(place);
        for (const QString &path : submodule->uncommitted)
            clone.uncommitted.append(childPath(place, path));
        for (const QString &path : submodule->emptySubmodules)
            clone.emptySubmodules.append(childPath(place, path));
        for (const auto &[path, file] : submodule->tree->files().asKeyValueRange()) {
            const QString moved = childPath(place, path);
            whole.addFile(moved, std::make_shared<SourceFile>(moved, [file] { return file->bytes(); }));
        }
    }
    return whole;
}

} // namespace

Result<Clone> Clone::of(const QString &folder, const SourceTree &working, const QString &pinned)
{
    Clone clone{std::make_shared<const SourceTree>(working), gitTopOf(folder) == folder,
                remotesOf(folder) + rewrittenRemotesOf(folder)};
    clone.remotes.removeDuplicates();
    const bool isPinned = !pinned.isEmpty();
    const Result<QString> commit = commitNamed(folder, isPinned ? pinned : head);
    if (!commit)
        return isPinned ? Result<Clone>(failure(commit.error())) : clone;

    const Result<Commit> files = Commit::read(folder, *commit);
    if (!files)
        return failure(files.error());
    const Result<QStringList> changes = isPinned ? QStringList() : changesIn(folder, *files, working);
    if (!changes)
        return failure(changes.error());
    SourceTree tree = files->treeWith(*changes, working);
    // The repository around it ignores the whole folder, and so says nothing of it.
    if (!clone.isTop && tree.files().isEmpty() && !working.files().isEmpty()) {
        if (isPinned)
            return failure(Error::Kind::BadInput, u"The commit %1 has no files in %2."_s.arg(commit->left(7), folder));
        return clone;
    }

    clone.commit = *commit;
    clone.branch = commit == commitNamed(folder, head) ? branchOf(folder) : QString();
    clone.refs = refsNaming(folder, *commit);
    clone.uncommitted = *changes;
    clone.submodules = files->submodules();
    if (!clone.submodules.isEmpty())
        tree = withSubmodules(tree, clone, folder, working, isPinned);
    clone.tree = std::make_shared<const SourceTree>(std::move(tree));
    return clone;
}

QString Clone::description() const
{
    if (commit.isEmpty())
        return u"A folder with no Git commit."_s;
    const QString place =
        branch.isEmpty() ? u"Commit %1"_s.arg(commit.left(7)) : u"Branch %1, commit %2"_s.arg(branch, commit.left(7));
    if (uncommitted.isEmpty())
        return place + u", with nothing uncommitted."_s;
    return u"%1, with %2: %3."_s.arg(place, counted(uncommitted.size(), u"uncommitted file"_s), listed(uncommitted, 8));
}

bool Clone::isInSubmodule(const QString &path) const
{
    return std::ranges::any_of(submodules, [&path](const QString &submodule) { return isWithin(path, submodule); });
}

} // namespace Pilothouse::Flux
