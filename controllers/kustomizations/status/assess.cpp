#include "controllers/kustomizations/status/assess.h"

#include "controllers/kustomizations/status/advice.h"
#include "core/base/text.h"

#include <set>

namespace Pilothouse::Flux {
namespace {

using Status = Condition::Status;

const QString revisionLabel = u"Revision"_s;
const QString sourceLabel = u"Source"_s;
const QString changedLabel = u"Changed"_s;

bool hasNothingToOffer(const ObjectId &sourceId, const FluxObject &user, const Snapshot &snapshot)
{
    // A Kustomization asks only for an artifact, so a source that fails and still has its last one does not hold it up.
    if (const FluxObject *source = snapshot.find(sourceId))
        return (source->revision.isEmpty() || user.id.type != kustomizationKind) && !source->isReadyNow();
    return snapshot.existenceOf(sourceId) == Existence::Missing;
}

/// A release takes its chart through a HelmChart of its own, which is worth a mention only while that is in trouble.
std::optional<ObjectId> nearestSourceOf(const FluxObject &object, const Snapshot &snapshot)
{
    const FluxObject *chart = object.helmChart ? snapshot.find(*object.helmChart) : nullptr;
    return chart && chart->lastFailure() ? object.helmChart : object.source;
}

/// Flux calls the dependency not ready then, and tries again for ever.
bool hasFaultyExpression(const FluxObject &object)
{
    const Condition ready = object.ready();
    return ready.status == Status::False && ready.reason == u"DependencyNotReady"
           && ready.message.contains(u"failed to evaluate");
}

/// Whether Flux has yet to get past the object's prerequisites, as opposed to working on it, or failing in it.
bool isWaiting(const FluxObject &object, const Snapshot &snapshot)
{
    const Condition ready = object.ready();
    if (object.suspended || hasFaultyExpression(object))
        return false;
    if (ready.status == Status::True)
        return !object.isReadyNow() || snapshot.isAtOldRevision(object);
    if (ready.status == Status::Unknown)
        return ready.reason.isEmpty();
    const bool blamesSource = ready.reason == u"ArtifactFailed" || ready.reason == u"SourceNotReady"
                              || ready.reason == u"SourceUnavailable" || ready.reason == u"NoSourceArtifact";
    const std::optional<ObjectId> source = nearestSourceOf(object, snapshot);
    return ready.reason == u"DependencyNotReady"
           || (blamesSource && source && hasNothingToOffer(*source, object, snapshot));
}

/// Flux's tests of one dependsOn entry. Where we cannot repeat them, Flux's own message decides.
bool isUnmet(const Dependency &entry, const FluxObject &waiter, const Snapshot &snapshot)
{
    const FluxObject *dependency = snapshot.find(entry.id);
    if (snapshot.existenceOf(entry.id) == Existence::Missing)
        return true;
    if (!dependency || !entry.readyExpr.isEmpty())
        return waiter.ready().message.contains(u"'%1'"_s.arg(entry.id.path()));
    const QString current = snapshot.sourceRevisionOf(waiter);
    const bool lagsBehind =
        dependency->source == waiter.source && !current.isEmpty() && dependency->revision != current;
    return !dependency->isReadyNow() || lagsBehind;
}

/// A field that the expression misses may well be one that its dependency has only once it is ready.
bool explainsFaultyExpression(const Dependency &entry, const FluxObject &waiter, const Snapshot &snapshot)
{
    const FluxObject *dependency = snapshot.find(entry.id);
    return !waiter.suspended && hasFaultyExpression(waiter) && !entry.readyExpr.isEmpty()
           && waiter.ready().message.contains(entry.readyExpr.trimmed()) && dependency && dependency->lastFailure();
}

bool failedForLackOf(const ObjectId &variables, const FluxObject &object)
{
    const Condition ready = object.ready();
    return !object.suspended && ready.status == Status::False && ready.message.contains(u"not found")
           && ready.message.contains(u"'%1/%2'"_s.arg(variables.type.kind, variables.name));
}

QList<Link> linksOf(const FluxObject &object, const Snapshot &snapshot)
{
    const bool waiting = isWaiting(object, snapshot);
    QList<Link> links;
    std::set<ObjectId> seen;
    const auto add = [&](const Link &link) {
        if (seen.insert(link.needed).second)
            links.append(link);
    };
    if (const std::optional<ObjectId> source = nearestSourceOf(object, snapshot))
        add({*source, Link::Kind::Source, waiting && hasNothingToOffer(*source, object, snapshot)});
    for (const Dependency &entry : object.dependsOn) {
        const bool isHeld =
            waiting ? isUnmet(entry, object, snapshot) : explainsFaultyExpression(entry, object, snapshot);
        add({entry.id, Link::Kind::DependsOn, isHeld});
    }
    for (const VariableSource &entry : object.substituteFrom) {
        // Of one that we may not read, Flux's word is taken.
        const Existence existence = snapshot.existenceOf(entry.id);
        const bool isSaidToBeMissing = existence == Existence::Unknown && failedForLackOf(entry.id, object);
        const bool isMissing = !entry.optional && (existence == Existence::Missing || isSaidToBeMissing);
        // Flux stops at the first one that it cannot read, and would then fail on the next.
        const auto wasNamed = [&object](const VariableSource &any) { return failedForLackOf(any.id, object); };
        add({entry.id, Link::Kind::Variables, isMissing && std::ranges::any_of(object.substituteFrom, wasNamed)});
    }
    // A parent only applies the definition, so it never holds its child up. A source's parent would be noise.
    if (object.parent && !object.isSource() && snapshot.find(*object.parent))
        links.append({*object.parent, Link::Kind::Parent});
    return links;
}

QString wordsOf(const Condition &condition, const FluxObject &object, const Snapshot &snapshot)
{
    const QString message = snapshot.secrets.value(object.id).maskedIn(condition.message);
    return oneLine(message.isEmpty() ? condition.reason : shortRevision(message));
}

/// What Flux has done since the failure, where its Ready condition tells of that instead.
QString sequelOf(const Condition &failure, const FluxObject &object, const Snapshot &snapshot)
{
    const Condition ready = object.ready();
    if (ready.status == Status::Unknown)
        return u"Flux is trying again."_s;
    if (ready.reason == u"RollbackSucceeded" && ready != failure)
        return u"It was rolled back."_s;
    if (ready.reason == u"UninstallSucceeded" && ready != failure)
        return u"It was uninstalled."_s;
    return ready == failure ? QString() : u"Then: "_s + wordsOf(ready, object, snapshot);
}

QString failureMessage(const FluxObject &object, const QList<Link> &links, const Snapshot &snapshot)
{
    const Condition failure = object.lastFailure().value_or(object.ready());
    if (hasFaultyExpression(object))
        return u"Its readyExpr gives an error: "_s + wordsOf(failure, object, snapshot);
    QStringList missing;
    for (const Link &link : links) {
        if (link.holdsUp)
            missing.append(nameFor(link.needed, object.id));
    }
    if (!missing.isEmpty())
        return u"%1 not found."_s.arg(listed(missing));
    for (const VariableSource &entry : object.substituteFrom) {
        if (failedForLackOf(entry.id, object) && snapshot.existenceOf(entry.id) == Existence::Present)
            return u"%1 was missing at Flux's last attempt, and exists now."_s.arg(nameFor(entry.id, object.id));
    }
    const QString cause = leadFor(object, failure) + wordsOf(failure, object, snapshot);
    QString sequel = sequelOf(failure, object, snapshot);
    if (object.hasUsedUpRetries())
        sequel = (sequel + u" Its retries are used up."_s).trimmed();
    return sequel.isEmpty() ? cause : cause + (cause.endsWith(u'.') ? u" "_s : u". "_s) + sequel;
}

QString readyMessage(const FluxObject &object)
{
    if (object.isStatic)
        return u"An OCI registry, which Flux does not check."_s;
    if (object.revision.isEmpty() || object.id.type == helmReleaseKind || object.id.type.group == imageGroup)
        return object.ready().message.isEmpty() ? u"Ready."_s : oneLine(object.ready().message);
    return (object.isSource() ? u"Has %1."_s : u"Applied %1."_s).arg(shortRevision(object.revision));
}

std::pair<State, QString> verdict(const FluxObject &object, const QList<Link> &links, const Snapshot &snapshot)
{
    const Condition ready = object.ready();
    const bool isOld = snapshot.isAtOldRevision(object);
    if (object.isHeldByFinalizer())
        return {State::Failed, u"Its deletion is held by the finalizer %1."_s.arg(listed(object.othersFinalizers))};
    if (object.suspended)
        return {State::Suspended,
                isOld ? u"Suspended at %1."_s.arg(oldRevisionPhrase(object, snapshot)) : u"Suspended."_s};
    if (object.isReadyNow())
        return isOld ? std::pair(State::Pending, u"At %1."_s.arg(oldRevisionPhrase(object, snapshot)))
                     : std::pair(State::Ready, readyMessage(object));
    if (object.lastFailure() && !isWaiting(object, snapshot))
        return {State::Failed, failureMessage(object, links, snapshot)};
    if (ready.status == Status::False)
        return {State::Pending, u"Its dependencies are ready now; Flux has yet to try again."_s};
    if (ready.status == Status::True)
        return {State::Pending, u"Flux has not yet applied its latest change."_s};
    if (ready.reason.isEmpty())
        return {State::Pending, u"Flux has not reconciled it yet."_s};
    const QString step = findCondition(object.conditions, u"Reconciling"_s).message;
    return {State::Pending, u"In progress: "_s + oneLine(shortRevision(step.isEmpty() ? ready.message : step))};
}

QList<Fact> factsOf(const FluxObject &object)
{
    const bool attemptedOther = object.attemptedRevision != object.revision;
    const QString locationLabel = object.isSource() ? u"Address"_s : pathLabel;
    return {
        {kindLabel, object.id.type.kind},
        {revisionLabel, shortRevision(object.revision)},
        {u"Last attempted"_s, attemptedOther ? shortRevision(object.attemptedRevision) : QString()},
        {sourceLabel, object.source ? nameFor(*object.source, object.id) : QString()},
        {object.id.type == helmReleaseKind ? u"Chart"_s : locationLabel, object.location},
        {u"Interval"_s, object.interval},
        {u"Applied by"_s, object.parent ? nameFor(*object.parent, object.id) : QString()},
        {changedLabel, object.ready().lastTransition},
    };
}

} // namespace

Decision assess(const FluxObject &object, const Snapshot &snapshot)
{
    Decision decision{{object.id}};
    decision.links = linksOf(object, snapshot);
    std::tie(decision.state, decision.message) = verdict(object, decision.links, snapshot);
    decision.isManualOnly = object.isStatic || object.id.type == externalArtifactKind;
    if (decision.state == State::Failed || object.suspended || object.lastFailure())
        decision.next = nextStepFor(object);
    decision.uid = object.uid;
    decision.products = object.inventory;
    decision.facts = factsOf(object);
    decision.conditions = object.conditions;
    if (const auto secrets = snapshot.secrets.constFind(object.id); secrets != snapshot.secrets.cend()) {
        for (Condition &condition : decision.conditions)
            condition.message = secrets->maskedIn(condition.message);
    }
    return decision;
}

QString oldRevisionPhrase(const FluxObject &object, const Snapshot &snapshot)
{
    return u"an old revision (%1; its source has %2)"_s.arg(shortRevision(object.revision),
                                                            shortRevision(snapshot.sourceRevisionOf(object)));
}

QStringList columns()
{
    return {kindLabel, revisionLabel, changedLabel};
}

} // namespace Pilothouse::Flux
