#pragma once

#include "controllers/kustomizations/diff/failures.h"
#include "controllers/kustomizations/diff/impact.h"
#include "core/base/async.h"

namespace Pilothouse::Flux {

struct KustomizationDiff
{
    /// "added", "changed" or "removed"; but "failed" or "blocked" if it is. One that is suspended says so.
    [[nodiscard]] QString verdict() const;
    /// Its state alone is none, and neither is a warning.
    [[nodiscard]] bool hasChanges() const { return !objects.isEmpty() || !impacts.isEmpty(); }

    ObjectId id;
    Change change = Change::Changed;
    State state = State::Ready;
    QString note = {}; ///< Why its objects could not be compared, or what to bear in mind.
    QList<ObjectDiff> objects = {}; ///< Its own, and then those of its makers.
    QList<Node> makerNotes = {}; ///< Those of its makers that have something to say.
    QList<Impact> impacts = {};
    QList<Warning> warnings = {}; ///< Those that the base does not have.
    bool hasOnlyWarnings = false;
    qsizetype foldedCount = 0; ///< Of fields that are noise.
};

/// What a checkout would change in a cluster that had the base.
struct RenderDiff
{
    /// It may run charts, so call it on a worker.
    static RenderDiff between(const Report &base, const Report &checkout, const StopToken &stop = {});

    /// Whole sentences. What fails comes first, so that a broken branch never reads as harmless.
    [[nodiscard]] QString summary(const QString &base) const;
    [[nodiscard]] QList<Impact> impacts() const;
    [[nodiscard]] QList<Warning> warnings() const;
    /// What fails comes first, and what that blocks last.
    [[nodiscard]] QList<KustomizationDiff> inOrder() const;
    /// Likewise, without what the failures and the warnings have told already.
    [[nodiscard]] QList<KustomizationDiff> sections() const;
    /// That of a Kustomization, or a maker's part in one.
    [[nodiscard]] KustomizationDiff about(const Row &row) const;

    QMap<ObjectId, KustomizationDiff> kustomizations; ///< Only those with something to say.
    QList<Failure> failures;
    QList<ObjectId> lackingSources; ///< Skipped, as their sources are elsewhere.
    qsizetype foldedCount = 0;
    qsizetype uncompared = 0; ///< Skipped for another reason, or suspended and broken.
};

} // namespace Pilothouse::Flux
