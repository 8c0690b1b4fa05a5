#include "controllers/dockercfg/planning/plans.h"

#include "controllers/dockercfg/objects/names.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse::Dockercfg {
namespace {

const QString unknownSuffix = u"?????"_s;
const FieldPath ownersPath{u"metadata"_s, u"ownerReferences"_s};

FieldPath annotation(const QString &key)
{
    return {u"metadata"_s, u"annotations"_s, key};
}

Step updateOf(const Object &object, const QJsonObject &stored, const QString &reason)
{
    return {Verb::Update, object.id, reason, stored, stored, {}, {object.uid, object.resourceVersion}};
}

Step deletionOf(const Object &secret, const QString &reason)
{
    return {.verb = Verb::Delete, .target = secret.id, .reason = reason, .precondition = {secret.uid}};
}

QJsonArray ownedBy(const TokenSecret &token)
{
    return {QJsonObject{{u"apiVersion"_s, u"v1"_s},
                        {u"kind"_s, secretKind.kind},
                        {u"name"_s, token.id.name},
                        {u"uid"_s, token.uid},
                        {u"controller"_s, true},
                        {u"blockOwnerDeletion"_s, false}}};
}

void setPayload(QJsonObject &secret, const QStringList &urls, const QString &token)
{
    setField(secret, {u"data"_s, payloadKey}, QString::fromLatin1(payloadFor(urls, token).toBase64()));
}

QString tokenIn(const AccountSecrets &secrets, const TokenSecret &token)
{
    return QString::fromUtf8(dataOf(secrets.stored.value(token.id.name), u"token"_s));
}

/// Takes \a unwanted out of both lists, and puts \a wanted in them. Other entries stay as they are.
Step relink(const Account &account, const QStringList &unwanted, const QString &wanted, const QString &reason)
{
    Step step = updateOf(account, account.stored, reason);
    for (const QString &list : {u"secrets"_s, u"imagePullSecrets"_s}) {
        QJsonArray entries;
        bool hasWanted = wanted.isEmpty();
        for (const QJsonValue entry : account.stored[list].toArray()) {
            hasWanted = hasWanted || entry[u"name"] == wanted;
            if (!unwanted.contains(entry[u"name"].toString()))
                entries.append(entry);
        }
        if (!hasWanted)
            entries.append(QJsonObject{{u"name"_s, wanted}});
        setField(step.after, {list}, entries.isEmpty() ? QJsonValue(QJsonValue::Undefined) : entries);
    }
    if (!wanted.isEmpty() && !account.pendingToken.isEmpty()) {
        setField(step.after, annotation(Annotation::pendingToken), QJsonValue::Undefined);
        // As the server would store it, so that the plan shows the one key going.
        if (const FieldPath all{u"metadata"_s, u"annotations"_s}; fieldAt(step.after, all).toObject().isEmpty())
            setField(step.after, all, QJsonValue::Undefined);
    }
    return step;
}

/// With no token Secret to go by, a pull Secret keeps the token that it has.
QString ownTokenOf(const QJsonObject &pull)
{
    const QString annotated = fieldAt(pull, annotation(Annotation::tokenValue)).toString();
    const Logins logins = parsePayload(dataOf(pull, payloadKey)).value_or(Logins());
    return annotated.isEmpty() && !logins.isEmpty() ? logins.first().password : annotated;
}

QStringList without(QStringList urls, const QStringList &unwanted)
{
    urls.removeIf([&unwanted](const QString &url) { return unwanted.contains(url); });
    return urls;
}

/// What is gone for good once the payload of \a pull, which is \a stored, holds \a token for the wanted URLs.
QString lossFrom(const PullSecret &pull, const QJsonObject &stored, const QString &token, const UrlSet &urls)
{
    QStringList unknown = without(pull.urls, urls.urls);
    if (unknown.isEmpty())
        return {};
    if (urls.isComplete())
        return (unknown.size() == 1 ? u"the URL "_s : u"the URLs "_s) + urlsText(unknown);
    // They stay, but another login under one of them may be someone's own, for a registry that is not ours.
    const Logins logins = parsePayload(dataOf(stored, payloadKey)).value_or(Logins());
    unknown.removeIf([&](const QString &url) { return logins.value(url) == loginWith(token); });
    return unknown.isEmpty() ? QString() : u"the login for "_s + urlsText(unknown);
}

std::optional<Step> mend(const AccountSecrets &secrets, const PullSecret &pull, const TokenPtr &token,
                         const UrlSet &urls)
{
    const QJsonObject stored = secrets.stored.value(pull.id.name);
    Step step = updateOf(pull, stored, {});
    const bool hasToken = token && token->isFilled();
    if (const QString fault = payloadFault(pull, token, urls);
        !fault.isEmpty() && (hasToken || !pull.digests.isEmpty())) {
        const QString value = hasToken ? tokenIn(secrets, *token) : ownTokenOf(stored);
        setPayload(step.after, urls.wantedFor(pull.urls), value);
        // With no URL left, this is the only copy of the token that the Secret has.
        setField(step.after, annotation(Annotation::tokenValue), value);
        step.reason = fault;
        step.loss = lossFrom(pull, stored, value, urls);
    }
    if (token && pull.controllerUid != token->uid) {
        setField(step.after, ownersPath, ownedBy(*token));
        step.reason = u"%1 %2 is not owned by its token Secret."_s.arg(step.reason, pull.id.name).trimmed();
    }
    return step.reason.isEmpty() ? std::nullopt : std::optional(step);
}

QString relinkReason(const Inventory &inventory, const Account &account)
{
    if (!inventory.brokenLinks.isEmpty())
        return u"It lists %1, which no longer works."_s.arg(listed(inventory.brokenLinks));
    if (account.secrets.contains(inventory.current) && account.imagePullSecrets.contains(inventory.current))
        return u"It has a pull Secret, and is still marked as waiting for one."_s;
    return u"%1 should be in both of its lists."_s.arg(inventory.current);
}

QList<Step> repairs(const AccountSecrets &secrets, const Inventory &inventory, const UrlSet &urls)
{
    QList<Step> steps;
    for (const PullPtr &pull : inventory.deadPulls) {
        if (!pull->deleting) {
            steps.append(deletionOf(*pull, inventory.tokenOf(*pull) ? u"The account that it was made for has gone."_s
                                                                    : u"Its token Secret has gone."_s));
        }
    }
    if (const AccountPtr &account = secrets.account) {
        const Step step = relink(*account, inventory.brokenLinks, inventory.current, relinkReason(inventory, *account));
        if (step.after != step.before)
            steps.append(step);
    }
    for (const TokenPtr &token : inventory.unusedTokens) {
        if (!token->deleting)
            steps.append(deletionOf(*token, u"No pull Secret uses this token any more. Deleting it revokes it."_s));
    }
    for (const PullPtr &pull : inventory.keptPulls) {
        if (pull->deleting || inventory.awaitsCollection(*pull) || inventory.isSomeonesOwn(*pull))
            continue;
        if (const std::optional<Step> step = mend(secrets, *pull, inventory.tokenOf(*pull), urls))
            steps.append(*step);
    }
    return steps;
}

Step announceToken(const Account &account)
{
    Step step =
        updateOf(account, account.stored, u"The token's name is noted first, so that an interrupted run resumes."_s);
    const auto makeName = [name = account.id.name](const QDateTime &) { return randomTokenName(name); };
    step.lateValues = {{annotation(Annotation::pendingToken), tokenPrefix(account.id.name) + unknownSuffix, makeName}};
    return step;
}

Step creationOf(const Account &account, const QString &name, const QString &type, const QString &reason)
{
    Step step{Verb::Create, {secretKind, account.id.namespaceName, name}, reason};
    step.after[u"type"] = type;
    setField(step.after, annotation(Annotation::accountName), account.id.name);
    setField(step.after, annotation(Annotation::accountUid), account.uid);
    return step;
}

Step createToken(const Account &account, const QString &name)
{
    Step step = creationOf(account, name, tokenType,
                           u"Kubernetes fills in a token that never expires, and has all of the account's rights."_s);
    setField(step.after, annotation(Annotation::createdBy), creator);
    return step;
}

QList<Step> createPull(const Account &account, const QString &name, const UrlSet &urls)
{
    return {creationOf(account, name, pullType, u"It holds the token for %1."_s.arg(urlsText(urls.urls))),
            relink(account, {}, name, u"It lists the pull Secret, which new pods then get."_s)};
}

/// The steps that are left of making a pair, in outline.
QList<Step> outlineOfCreation(const AccountSecrets &secrets, const QString &pending, const UrlSet &urls)
{
    const Account &account = *secrets.account;
    QList<Step> steps;
    if (pending.isEmpty())
        steps.append(announceToken(account));
    if (const TokenPtr token = secrets.tokens.value(pending); !token || token->account.uid != account.uid)
        steps.append(createToken(account, pending.isEmpty() ? tokenPrefix(account.id.name) + unknownSuffix : pending));
    return steps + createPull(account, pullPrefix(account.id.name) + unknownSuffix, urls);
}

Plan planCreation(const AccountSecrets &secrets, const QString &pending, const UrlSet &urls)
{
    const TokenPtr token = secrets.tokens.value(pending);
    if (!token) {
        QList<Step> outline = outlineOfCreation(secrets, pending, urls);
        Plan plan = Plan::of(outline.takeFirst());
        plan.foreseen = outline;
        return plan;
    }
    const QString name = pullNameFor(secrets.id.name, token->uid);
    if (!token->isFilled() || token->deleting || secrets.exists(name))
        return {};

    QList<Step> steps = createPull(*secrets.account, name, urls);
    QJsonObject &secret = steps.first().after;
    setPayload(secret, urls.urls, tokenIn(secrets, *token));
    setField(secret, annotation(Annotation::tokenName), token->id.name);
    setField(secret, annotation(Annotation::tokenValue), tokenIn(secrets, *token));
    setField(secret, ownersPath, ownedBy(*token));
    return {{Stage{steps}}};
}

/// A new pull Secret starts from the URLs that are known now.
QStringList remarksOnReplacing(const QList<PullPtr> &pulls, const UrlSet &urls)
{
    QStringList held;
    for (const PullPtr &pull : pulls)
        held += without(pull->urls, urls.urls + held);
    if (held.isEmpty())
        return {};
    return {u"The new pull Secret will not hold %1. %2"_s.arg(urlsText(held), urls.doubt).trimmed()};
}

} // namespace

Plan planFor(const AccountSecrets &secrets, const Inventory &inventory, const UrlSet &urls)
{
    const bool lacksPair = secrets.account && !secrets.account->deleting && inventory.current.isEmpty();
    // What is left of the old pair is not removed unless it is known what takes its place.
    if (lacksPair && urls.isUndecided)
        return {};
    // Without a URL, a token that never expires would be made for nothing.
    const bool needsPair = lacksPair && !urls.urls.isEmpty();
    const QList<Step> steps = repairs(secrets, inventory, urls);
    if (steps.isEmpty())
        return needsPair ? planCreation(secrets, inventory.pending, urls) : Plan();
    Plan plan{{Stage{steps, Stage::OnError::CarryOn}}};
    if (needsPair) {
        plan.foreseen = outlineOfCreation(secrets, inventory.pending, urls);
        plan.remarks = remarksOnReplacing(inventory.deadPulls, urls);
    }
    return plan;
}

Plan planRotation(const AccountSecrets &secrets, const Inventory &inventory, const UrlSet &urls)
{
    QList<Step> steps;
    QStringList linked;
    QList<PullPtr> replaced;
    for (const PullPtr &pull : inventory.keptPulls + inventory.deadPulls) {
        const bool isLinked = secrets.account->links().contains(pull->id.name);
        if (isLinked)
            linked.append(pull->id.name);
        if (pull->id.name.startsWith(pullPrefix(secrets.id.name)) && (isLinked || inventory.tokenOf(*pull))) {
            steps.append(deletionOf(*pull, u"It is replaced by one with a new name."_s));
            replaced.append(pull);
        }
    }
    if (steps.isEmpty() && inventory.pending.isEmpty())
        return {};
    for (const TokenPtr &token : inventory.keptTokens + inventory.unusedTokens)
        steps.append(deletionOf(*token, u"Deleting it revokes the old token at once."_s));
    if (steps.isEmpty())
        return {};

    Plan plan{{Stage{steps}}};
    if (!linked.isEmpty())
        plan.foreseen.append(relink(*secrets.account, linked, {}, u"It no longer lists the old pull Secret."_s));
    plan.foreseen += outlineOfCreation(secrets, {}, urls);
    plan.remarks = remarksOnReplacing(replaced, urls);
    return plan;
}

QString payloadFault(const PullSecret &pull, const TokenPtr &token, const UrlSet &urls)
{
    const QString &name = pull.id.name;
    if (!pull.isReadable)
        return u"The payload of %1 cannot be read."_s.arg(name);
    const QStringList wanted = urls.wantedFor(pull.urls);
    const QStringList lacking = without(wanted, pull.urls);
    const QStringList surplus = without(pull.urls, wanted);

    QStringList faults;
    if (!lacking.isEmpty())
        faults.append(u"lacks "_s + urlsText(lacking));
    if (!surplus.isEmpty())
        faults.append(u"still has "_s + urlsText(surplus));
    if (token && token->isFilled() && pull.differsFrom(*token))
        faults.append(u"holds a password that is not its token"_s);
    return faults.isEmpty() ? QString() : u"%1 %2."_s.arg(name, faults.join(u", and "));
}

} // namespace Pilothouse::Dockercfg
