#include "controllers/kustomizations/survey/readiness.h"

#include "controllers/kustomizations/cel/cel.h"
#include "core/objects/fields.h"

namespace Pilothouse::Flux {
namespace {

QJsonObject asInCluster(const Kustomization &kustomization, bool isReady)
{
    const QJsonObject ready{{u"type"_s, u"Ready"_s},
                            {u"status"_s, isReady ? u"True"_s : u"False"_s},
                            {u"reason"_s, isReady ? u"ReconciliationSucceeded"_s : u"BuildFailed"_s},
                            {u"observedGeneration"_s, 1}};
    QJsonObject object = kustomization.json;
    setField(object, {u"metadata"_s, u"generation"_s}, 1);
    object[u"status"] = QJsonObject{{u"observedGeneration"_s, 1}, {u"conditions"_s, QJsonArray{ready}}};
    return object;
}

} // namespace

std::optional<Objection> objectionOf(const QString &expression, const Kustomization &self,
                                     const Kustomization &dependency, bool isDependencyReady)
{
    const Cel::Verdict verdict = Cel::test(
        expression, {{u"self"_s, asInCluster(self, false)}, {u"dep"_s, asInCluster(dependency, isDependencyReady)}});
    const QString name = dependency.id.path();
    const QString notReady = u"dependency '%1' is not ready according to readyExpr eval"_s.arg(name);
    switch (verdict.kind) {
    case Cel::Verdict::Kind::True:
        break;
    case Cel::Verdict::Kind::False:
        return Objection{State::Blocked, notReady + u'.'};
    case Cel::Verdict::Kind::Undecided:
        return Objection{State::Blocked, u"%1: %2."_s.arg(notReady, verdict.reason)};
    case Cel::Verdict::Kind::Invalid:
        return Objection{State::Failed, u"The readyExpr for %1 is invalid: %2."_s.arg(name, verdict.reason)};
    case Cel::Verdict::Kind::NotEvaluated:
        return Objection{State::Blocked, u"The readyExpr for %1 was not evaluated: %2."_s.arg(name, verdict.reason)};
    }
    return std::nullopt;
}

} // namespace Pilothouse::Flux
