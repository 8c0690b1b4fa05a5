#include "controllers/kustomizations/apply/workingcopy.h"

#include "controllers/kustomizations/build/kustomize.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/git.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

/// Reads every file, which also fixes its contents.
QString localRevisionOf(const SourceTree &tree)
{
    QStringList paths = tree.files().keys();
    paths.sort();
    Digest digest;
    for (const QString &path : std::as_const(paths))
        digest << path << tree.file(path)->digest();
    return u"local@sha256:"_s + QString::fromLatin1(digest.result().toHex());
}

void findRevisions(WorkingCopy &copy, const Checkout &checkout)
{
    Sources sources(checkout);
    Builder builder({.kustomize = findKustomize()});
    copy.catalog = Catalog::discover(checkout, sources, &builder);
    const QString gitRevision = (copy.branch.isEmpty() ? u"sha1:"_s : copy.branch + u"@sha1:"_s) + copy.commit;
    for (const Prediction &prediction : std::as_const(copy.catalog.kustomizations)) {
        const ObjectId source = prediction.kustomization->source.value_or(Sources::bootstrap());
        if (!prediction.tree || prediction.kustomization->isImplied || copy.revisions.contains(source))
            continue;
        const bool isCommit = !copy.commit.isEmpty() && copy.uncommitted.isEmpty() && source.type == gitRepositoryKind
                              && !checkout.sourceFolders.contains(source);
        copy.revisions.insert(source, {prediction.tree, isCommit ? gitRevision : localRevisionOf(*prediction.tree)});
    }
}

} // namespace

Result<WorkingCopyPtr> WorkingCopy::of(const Checkout &checkout, const QString &pinned)
{
    const auto copy = std::make_shared<WorkingCopy>();
    const Result<QString> commit = commitNamed(checkout.folder, pinned.isEmpty() ? u"HEAD"_s : pinned);
    if (!commit && !pinned.isEmpty())
        return failure(commit.error());

    Checkout taken = checkout;
    if (commit) {
        const Result<Commit> files = Commit::read(checkout.folder, *commit);
        const auto changes = files.and_then([&](const Commit &read) { return read.changesIn(*checkout.tree); });
        if (!changes)
            return failure(changes.error());
        copy->commit = *commit;
        if (commit == commitNamed(checkout.folder, u"HEAD"_s))
            copy->branch = branchOf(checkout.folder);
        copy->uncommitted = *changes;
        if (!pinned.isEmpty())
            copy->uncommitted.removeIf([&files](const QString &path) { return !files->submodules().contains(path); });
        copy->emptySubmodules = files->submodules();
        copy->emptySubmodules.removeIf([&changes](const QString &path) { return changes->contains(path); });
        taken.tree = std::make_shared<const SourceTree>(files->treeWith(copy->uncommitted, *checkout.tree));
    }
    findRevisions(*copy, taken);
    return copy;
}

QString WorkingCopy::description() const
{
    if (commit.isEmpty())
        return u"A folder with no Git commit."_s;
    const QString place =
        branch.isEmpty() ? u"Commit %1"_s.arg(commit.left(7)) : u"Branch %1, commit %2"_s.arg(branch, commit.left(7));
    if (uncommitted.isEmpty())
        return place + u", with nothing uncommitted."_s;
    return u"%1, with %2: %3."_s.arg(place, counted(uncommitted.size(), u"uncommitted file"_s), listed(uncommitted, 8));
}

} // namespace Pilothouse::Flux
