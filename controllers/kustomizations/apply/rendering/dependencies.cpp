#include "controllers/kustomizations/apply/rendering/dependencies.h"

#include "controllers/kustomizations/apply/rendering/status.h"
#include "controllers/kustomizations/cel/cel.h"

namespace Pilothouse::Flux {
namespace {

std::unexpected<Error> unmet(const ObjectId &dependency, const QString &how)
{
    return cannotApply(Reason::dependencyNotReady, u"dependency '%1' %2"_s.arg(dependency.path(), how));
}

Result<> byExpression(const Dependency &entry, const QJsonObject &self, const QJsonObject &dependency)
{
    using enum Cel::Verdict::Kind;
    const Cel::Verdict verdict = Cel::test(entry.readyExpr, {{u"self"_s, self}, {u"dep"_s, dependency}});
    if (verdict.kind == Invalid || verdict.kind == NotEvaluated) {
        return cannotApply(verdict.kind == Invalid ? Reason::invalidExpression : QString(),
                           u"The readyExpr for %1 cannot be evaluated: %2."_s.arg(entry.id.path(), verdict.reason));
    }
    if (verdict.kind == Undecided)
        return unmet(entry.id, u"is not ready: its readyExpr ends in an error: "_s + verdict.reason);
    return verdict.kind == True ? Result<>() : unmet(entry.id, u"is not ready according to readyExpr eval"_s);
}

} // namespace

Task<Result<>> checkDependencies(Access home, ResolvedKustomization resolved, QString revision, const Round *round,
                                 StopToken stop)
{
    const Kustomization &self = *resolved.kustomization;
    // A checkout may go on top of what Flux has applied.
    QStringList revisions{revision};
    if (resolved.local && self.source && !self.dependsOn.isEmpty()) {
        const Result<QJsonObject> source = co_await lookUp(home, *self.source, {}, stop);
        revisions.append(FluxObject(self.source->type, source.value_or(QJsonObject())).revision);
    }
    for (const Dependency &entry : self.dependsOn) {
        if (round->heldBack.contains(entry.id))
            co_return unmet(entry.id, u"is not applied"_s);
        if (round->takenAsReady.contains(entry.id))
            continue;
        const Result<QJsonObject> json = co_await lookUp(home, entry.id, {}, stop);
        if (!json)
            co_return cannotApply({}, json.error());
        if (json->isEmpty())
            co_return unmet(entry.id, u"not found"_s);
        if (!entry.readyExpr.isEmpty()) {
            if (const auto met = byExpression(entry, resolved.live.isEmpty() ? self.json : resolved.live, *json); !met)
                co_return met;
            if (!round->flags.addsReadyExpr)
                continue;
        }
        const FluxObject dependency(entry.id.type, *json);
        if (dependency.observedGeneration != dependency.generation || !dependency.isReadyNow())
            co_return unmet(entry.id, u"is not ready"_s);
        if (dependency.source == self.source && !revisions.contains(dependency.revision))
            co_return unmet(entry.id, u"revision is not up to date"_s);
    }
    co_return {};
}

} // namespace Pilothouse::Flux
