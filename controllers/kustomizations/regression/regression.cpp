#include "controllers/kustomizations/regression/regression.h"

#include "controllers/kustomizations/programs/git.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {

namespace {

struct Revisions
{
    Checkout good;
    Checkout bad;
    QList<CommitSummary> commits;
};

Result<QString> commitOfRevision(const QString &revision, const Checkout &checkout, const StopToken &stop)
{
    static const QRegularExpression commit(uR"((?:sha1:|/)([0-9a-f]{40})\z)"_s);
    const QString name = commit.match(revision).captured(1);
    if (name.isEmpty())
        return failure(Error::Kind::BadInput, u"%1 is no Git commit."_s.arg(shortRevision(revision)));
    if (commitNamed(checkout.folder, name, stop))
        return name;
    return failure(Error::Kind::NotFound, u"The checkout does not have %1."_s.arg(shortRevision(revision)),
                   u"Run git fetch, or open that source's repository."_s);
}

Result<Revisions> revisionsOf(const Turn &turn, const Checkout &checkout, const StopToken &stop)
{
    const Result<QString> from = commitOfRevision(turn.lastGood, checkout, stop);
    const Result<QString> to = commitOfRevision(turn.firstBad, checkout, stop);
    if (!from || !to)
        return failure(from ? to.error() : from.error());
    const Result<Checkout> good = checkout.atCommit(*from, stop);
    const Result<Checkout> bad = checkout.atCommit(*to, stop);
    if (!good || !bad)
        return failure(good ? bad.error() : good.error());
    return commitsBetween(checkout.folder, *from, *to, Regression::mostCommits, stop)
        .transform([&](const QList<CommitSummary> &commits) { return Revisions{*good, *bad, commits}; });
}

void narrow(Regression &regression, const Turn &turn)
{
    QList<ObjectDiff> own = regression.diff.objects;
    own.removeIf([&turn](const ObjectDiff &object) { return !turn.culprits.contains(object.id); });
    // A release that fails as a whole may fail by any of its objects.
    const ObjectId &cause = turn.culprits.value(0);
    for (const ObjectDiff &object : std::as_const(regression.diff.objects)) {
        if (object.maker == cause)
            own.append(object);
    }
    const qsizetype others = regression.diff.objects.size() - own.size();
    if (regression.diff.objects.isEmpty() && regression.diff.note.isEmpty() && regression.diff.makerNotes.isEmpty())
        regression.remark = u"Both render %1 alike, so look elsewhere."_s.arg(turn.kustomization.name);
    else if (own.isEmpty() && others > 0 && cause != turn.kustomization)
        regression.remark = u"%1 itself has not changed. This is all else that has."_s.arg(cause.text());
    if (own.isEmpty())
        return;
    regression.diff.objects = own;
    regression.remark = others > 0 ? u"%1 changed too."_s.arg(counted(others, u"other object"_s)) : QString();
}

} // namespace

Task<Result<Regression>> Regression::of(std::shared_ptr<Renderer> renderer, Checkout checkout, Turn turn,
                                        StopToken stop)
{
    const auto read = [turn, checkout, stop] { return revisionsOf(turn, checkout, stop); };
    const Result<Revisions> revisions = (co_await onWorker(read, stop)).value_or(cancelled());
    if (!revisions)
        co_return failure(revisions.error());
    const Result<Report> good = co_await renderer->renderSide(revisions->good, {}, stop);
    const Result<Report> bad = co_await renderer->renderSide(revisions->bad, {}, stop);
    if (!good || !bad)
        co_return failure(good ? bad.error() : good.error());
    if (!bad->rows.contains(turn.kustomization))
        co_return failure(Error::Kind::NotFound, u"The checkout has no %1."_s.arg(turn.kustomization.text()),
                          u"Open this cluster's entry."_s);

    const auto compare = [before = *good, after = *bad, turn, commits = revisions->commits, stop] {
        Regression regression{commits,
                              RenderDiff::between(before, after, stop).kustomizations.value(turn.kustomization)};
        narrow(regression, turn);
        return Result<Regression>(regression);
    };
    co_return (co_await onWorker(compare, stop)).value_or(cancelled());
}

} // namespace Pilothouse::Flux
