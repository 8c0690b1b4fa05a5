#include "controllers/kustomizations/objects/moments.h"

#include <QJsonArray>

namespace Pilothouse::Flux {

namespace {

Moment applyMoment(const ObjectId &id, const QDateTime &time, const QString &outcome, const QString &revision)
{
    const bool isBad = outcome != u"ReconciliationSucceeded";
    return {time, Moment::Kind::Apply, id, isBad ? outcome + u" at"_s : u"Applied"_s, isBad, revision};
}

/// Flux has one entry for each rendered content and outcome, and moves it to the front when that comes up again.
QList<Moment> appliesIn(const QJsonArray &history, const ObjectId &id)
{
    QList<Moment> moments;
    for (qsizetype i = 0; i < history.size(); ++i) {
        const QJsonValue entry = history[i];
        const QDateTime first = timeFromJson(entry[u"firstReconciled"]);
        const QDateTime afterOlder = timeFromJson(history.at(i + 1)[u"lastReconciled"]).addMSecs(1);
        const QDateTime time = afterOlder.isValid() && afterOlder > first ? afterOlder : first;
        const QString outcome = entry[u"lastReconciledStatus"].toString();
        moments.append(applyMoment(id, time, outcome, entry[u"metadata"][u"revision"].toString()));
        moments.last().key = timeText(time) + outcome;
    }
    return moments;
}

/// A build that fails is in no history, and before Flux 2.7 nothing is.
QList<Moment> appliesOf(const FluxObject &object, const QJsonArray &history)
{
    QList<Moment> moments = appliesIn(history, object.id);
    const Condition ready = object.ready();
    const bool isUnlisted = ready.reason == u"BuildFailed" || (history.isEmpty() && ready.reason.contains(u"Failed"))
                            || (history.isEmpty() && ready.status == Condition::Status::True);
    const QString revision = ready.status == Condition::Status::True ? object.revision : object.attemptedRevision;
    // An entry takes on each later revision with the same content, which matters only once it has been the last good
    // one.
    const auto isGood = [](const QJsonValue &entry) {
        return entry[u"lastReconciledStatus"] == "ReconciliationSucceeded"_L1;
    };
    if (const auto good = std::ranges::find_if(history, isGood); good != history.end() && object.lastFailure()) {
        const QJsonValue entry = *good;
        const QString last = entry[u"metadata"][u"revision"].toString();
        moments.append({timeFromJson(entry[u"lastReconciled"]), Moment::Kind::Apply, object.id, u"Last succeeded at"_s,
                        false, last, last});
    }
    if (isUnlisted && !revision.isEmpty()) {
        moments.append(applyMoment(object.id, ready.lastTransition, ready.reason, revision));
        moments.last().key = revision + ready.reason;
    }
    return moments;
}

QList<Moment> releasesIn(const QJsonArray &history, const ObjectId &id)
{
    QList<Moment> moments;
    for (const QJsonValue entry : history) {
        const QString status = entry[u"status"] == "superseded"_L1 ? u"deployed"_s : entry[u"status"].toString();
        const QString number = QString::number(entry[u"version"].toInt());
        const QString text = u"Helm revision %1 %2, with the chart %3 %4"_s.arg(
            number, status, entry[u"chartName"].toString(), entry[u"chartVersion"].toString());
        const QDateTime time = timeFromJson(entry[u"lastDeployed"]);
        moments.append(
            {time, Moment::Kind::Release, id, text, status == u"failed", {}, number + u' ' + timeText(time)});
    }
    return moments;
}

} // namespace

QList<Moment> momentsIn(const QJsonValue &status, const FluxObject &object)
{
    if (object.id.type == kustomizationKind)
        return appliesOf(object, status[u"history"].toArray());
    if (object.id.type == helmReleaseKind)
        return releasesIn(status[u"history"].toArray(), object.id);
    // A Helm repository's index changes with every chart in it.
    const QDateTime time = timeFromJson(status[u"artifact"][u"lastUpdateTime"]);
    if (!time.isValid() || object.id.type == helmRepositoryKind)
        return {};
    return {{time, Moment::Kind::Source, object.id, u"Fetched"_s, false, object.revision,
             object.revision + timeText(time)}};
}

QString textOf(const Moment &moment)
{
    return moment.revision.isEmpty() ? moment.text : moment.text + u' ' + shortRevision(moment.revision);
}

} // namespace Pilothouse::Flux
