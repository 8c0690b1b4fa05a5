#include "controllers/kustomizations/apply/sources/workingcopy.h"

#include "controllers/kustomizations/kustomize/kustomize.h"
#include "controllers/kustomizations/programs/git.h"
#include "controllers/kustomizations/programs/program.h"

namespace Pilothouse::Flux {
namespace {

/// \a folder is one of the checkout's sourceFolders. \a pinned is the checkout's commit, if that is pinned.
Result<Clone> cloneAt(const QString &folder, const Checkout &checkout, const QString &pinned)
{
    const QString place = checkout.absolutePath(folder);
    const SourceTreePtr outside = checkout.outsideTrees.value(folder);
    const bool takesHead = !pinned.isEmpty() && gitTopOf(place) != gitTopOf(checkout.folder);
    return Clone::of(place, outside ? *outside : checkout.tree->subtree(folder), takesHead ? u"HEAD"_s : pinned);
}

} // namespace

Result<WorkingCopyPtr> WorkingCopy::of(const Checkout &checkout, const QString &pinned)
{
    const Result<Clone> clone = Clone::of(checkout.folder, *checkout.tree, pinned);
    if (!clone)
        return failure(clone.error());
    WorkingCopy copy{*clone, checkout.root, checkout.isRootGuessed};

    Checkout taken = checkout;
    taken.tree = clone->tree;
    for (const auto &[source, folder] : checkout.sourceFolders.asKeyValueRange()) {
        const Result<Clone> other = cloneAt(folder, checkout, pinned.isEmpty() ? QString() : clone->commit);
        if (!other)
            return failure(other.error());
        copy.mapped.insert(source, *other);
        taken.outsideTrees.insert(folder, other->tree);
    }
    Sources sources(taken);
    Builder builder({.kustomize = findProgram(u"kustomize"_s)});
    copy.catalog = Catalog::discover(taken, sources, &builder);
    for (const Prediction &prediction : std::as_const(copy.catalog.kustomizations)) {
        if (prediction.tree && !prediction.kustomization->isImplied)
            copy.claimed.insert(prediction.kustomization->source.value_or(Sources::bootstrap()));
    }
    return std::make_shared<const WorkingCopy>(std::move(copy));
}

QString WorkingCopy::description() const
{
    QString text = clone.description();
    for (const auto &[source, other] : mapped.asKeyValueRange())
        text += u" For %1: %2"_s.arg(source.text(), other.description());
    return text;
}

bool WorkingCopy::hasUncommittedFiles() const
{
    const auto isModified = [](const Clone &any) { return any.commit.isEmpty() || !any.uncommitted.isEmpty(); };
    return isModified(clone) || std::ranges::any_of(mapped, isModified);
}

} // namespace Pilothouse::Flux
