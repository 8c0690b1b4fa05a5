#include "controllers/kmssecrets/planning/row.h"

#include "controllers/kmssecrets/client/fetcher.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {
namespace {

using Status = Condition::Status;

const QList<std::pair<QString, QString>> conditionLabels{
    {u"Token"_s, tokenCondition}, {u"Synced"_s, syncCondition}, {u"Redeploy"_s, redeployCondition}};

QString nameOf(const ObjectId &id)
{
    return id.type.kind + u' ' + id.path();
}

bool isSaidToBeSynced(const KmsSecret &resource)
{
    const Condition synced = findCondition(resource.conditions, syncCondition);
    // The operator leaves observedGeneration out.
    return synced.status == Status::True
           && (synced.observedGeneration == 0 || synced.observedGeneration == resource.generation);
}

std::optional<QString> recordedFault(const KmsSecret &resource)
{
    // The operator sets the token's condition only when it logs in, so a False can outlast any number of syncs.
    const bool hasSynced = findCondition(resource.conditions, syncCondition).status == Status::True;
    for (const Condition &condition : resource.conditions) {
        if (condition.type.startsWith(keyPrefix) && condition.status == Status::False
            && !(hasSynced && condition.type == tokenCondition))
            return u"Its conditions say: "_s + condition.message;
    }
    return std::nullopt;
}

/// What would fail a sync, whatever KMS were to say.
std::optional<QString> presentFault(const KmsSecret &resource, const Sighting &sighting)
{
    const auto lackOf = [&sighting](const ObjectId &secret, const QString &owner) {
        const bool isMissing = sighting.objects.value(secret) == Existence::Missing;
        return isMissing ? std::optional(u"%1 %2 does not exist."_s.arg(owner, nameOf(secret))) : std::nullopt;
    };
    return faultInSpec(resource)
        .or_else([&] { return faultInReference(resource); })
        .or_else([&] { return lackOf(resource.authority, u"The CA's"_s); })
        .or_else([&] { return lackOf(resource.credentials, u"The credentials'"_s); })
        .or_else([&] { return sighting.clash; });
}

std::pair<State, QString> verdictOn(const KmsSecret &resource, const Sighting &sighting)
{
    if (const QString lost = lostTargets(resource, sighting); !lost.isEmpty())
        return {State::Failed, lost};
    if (const auto fault = presentFault(resource, sighting).or_else([&] { return recordedFault(resource); }))
        return {State::Failed, *fault};
    if (!isSaidToBeSynced(resource))
        return {State::Pending, u"Nothing has synced its present spec."_s};
    for (const Target &target : resource.targets) {
        const Existence existence = sighting.objects.value(target.id);
        if (existence == Existence::Unknown)
            return {State::Pending,
                    u"Its conditions say that it is synced, but %1 cannot be seen."_s.arg(nameOf(target.id))};
        // The operator leaves the version off a new ConfigMap.
        if (existence == Existence::Unversioned && target.id.type == secretKind)
            return {State::Pending, nameOf(target.id) + u" was not written from KMS."_s};
    }
    return {State::Ready, u"Its conditions say that it is synced."_s};
}

} // namespace

Decision rowOf(const KmsSecret &resource, State state, const QString &message, const Sighting &sighting)
{
    Decision row{{resource.id, state, message}};
    row.uid = resource.uid;
    row.links = {{resource.credentials, Link::Kind::Uses}};
    for (const Target &target : resource.targets) {
        const bool isMissing = sighting.objects.value(target.id) == Existence::Missing;
        row.products.append({target.id, isMissing ? nameOf(target.id) + u" does not exist."_s : QString(), isMissing});
    }
    row.conditions = resource.conditions;
    for (Condition &condition : row.conditions)
        condition.type.remove(keyPrefix);
    for (const auto &[label, type] : conditionLabels) {
        const Condition condition = findCondition(resource.conditions, type);
        row.facts.append({label, condition.status == Status::Unknown ? QString() : condition.statusText()});
    }
    const KeyScope &scope = resource.scope;
    QStringList targets;
    for (const Target &target : resource.targets)
        targets.append(target.id.namespaceName == resource.id.namespaceName ? target.id.name : target.id.path());
    row.facts +=
        {{u"Scope"_s,
          scope.project.isEmpty() ? QString() : u"%1/%2:/%3"_s.arg(scope.project, scope.environment, scope.folder())},
         {u"Keys"_s, scope.keys.size()},
         {u"Targets"_s, listed(targets, 3)}};
    return row;
}

Fact recordedSync(const KmsSecret &resource)
{
    const Condition synced = findCondition(resource.conditions, syncCondition);
    return {lastSyncLabel, synced.status == Status::True ? synced.lastTransition : QDateTime(), u"or later"_s};
}

QString lostTargets(const KmsSecret &resource, const Sighting &sighting)
{
    QStringList lost;
    for (const Target &target : resource.targets) {
        if (sighting.objects.value(target.id) == Existence::Missing)
            lost.append(nameOf(target.id));
    }
    if (lost.isEmpty() || !isSaidToBeSynced(resource))
        return {};
    return u"%1 %2 not exist, though the last sync succeeded."_s.arg(listed(lost), lost.size() == 1 ? u"does" : u"do");
}

std::optional<Error> refusalOf(const QUrl &host, const Settings &settings)
{
    if (settings.allowedHosts.contains(host))
        return std::nullopt;
    const QString message = u"There is no plan, because the KMS host %1 is not approved"_s.arg(host.toString());
    if (!settings.unconfirmedHosts.contains(host))
        return Error{Error::Kind::Refused, message + u'.', u"Approve it in the window, or with --kms-allow."_s};
    QString flags = u"--kms-allow "_s + shellWord(host.toString(QUrl::FullyEncoded));
    if (const std::optional<Route> route = settings.unconfirmedRouteFor(host))
        flags += u" --kms-route "_s + shellWord(route->text());
    return Error{Error::Kind::Refused, message + u" for this cluster."_s,
                 u"Confirm your stored approval in the window, or by giving %1 once."_s.arg(flags)};
}

Decision describeUnchecked(const KmsSecret &resource, const Sighting &sighting)
{
    const auto [state, message] = verdictOn(resource, sighting);
    Decision row = rowOf(resource, state, message, sighting);
    row.facts.append(recordedSync(resource));
    if (sighting.refusal) {
        row.refusal = std::make_shared<Error>(*sighting.refusal);
        row.message += u' ' + sighting.refusal->message;
    }
    return row;
}

QStringList columns()
{
    QStringList labels;
    for (const auto &[label, type] : conditionLabels)
        labels.append(label);
    return labels << u"Scope"_s << u"Keys"_s << u"Targets"_s << lastSyncLabel << nextSyncLabel;
}

} // namespace Pilothouse::Kms
