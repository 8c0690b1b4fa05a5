#include "controllers/kustomizations/regression/turn.h"

#include "controllers/kustomizations/objects/fluxobject.h"

namespace Pilothouse::Flux {

namespace {

/// An apply is dated when it ends, and what it has broken may say so sooner.
constexpr Duration longestApply = 30s;

std::optional<Turn> turnOf(const ObjectId &kustomization, QList<Moment> applies, const Timeline::Cast &cast)
{
    const QDateTime &since = cast.since;
    // A revert that brings back the same content leaves no trace but that the failure is over.
    const bool hasRecovered = !cast.failing.contains(kustomization);
    applies.removeIf([&](const Moment &moment) {
        return moment.kind != Moment::Kind::Apply || moment.object != kustomization || moment.revision.isEmpty()
               || (moment.isBad && hasRecovered);
    });
    auto bad = std::ranges::find_if_not(applies, &Moment::isBad);
    if (bad != applies.begin())
        --bad;
    else if (since.isValid())
        bad = std::ranges::find_if(applies, [&since](const Moment &any) { return any.time <= since + longestApply; });
    if (bad == applies.end())
        return std::nullopt;
    const auto good = std::find_if(bad + 1, applies.end(), [](const Moment &any) { return !any.isBad; });
    // One that has begun to fail at a revision at which it used to succeed was not broken by a commit.
    if (good == applies.end() || good->revision == bad->revision)
        return std::nullopt;
    return Turn{kustomization, good->revision, bad->revision};
}

} // namespace

std::optional<Turn> Turn::find(const QList<Moment> &moments, const Timeline::Cast &cast)
{
    const auto nearest = std::ranges::find(cast.all, kustomizationKind, &ObjectId::type);
    if (nearest == cast.all.end() || !cast.failing.contains(cast.culprits.value(0)))
        return std::nullopt;
    std::optional<Turn> turn = turnOf(*nearest, moments, cast);
    if (turn)
        turn->culprits = cast.culprits;
    return turn;
}

QString Turn::text() const
{
    return u"%1, from %2 to %3"_s.arg(kustomization.name, shortRevision(lastGood), shortRevision(firstBad));
}

} // namespace Pilothouse::Flux
