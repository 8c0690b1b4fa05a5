#include "controllers/dockercfg/planning/standing.h"

#include "controllers/dockercfg/planning/plans.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <array>

namespace Pilothouse::Dockercfg {
namespace {

using Kind = Standing::Kind;
using Break = Standing::Break;

struct Traits
{
    const char *name;
    State state;
    Break brokenAt;
};

const Traits &traitsOf(Kind kind)
{
    static constexpr std::array<Traits, 17> all{{
        {"Not applicable", State::Skipped, Break::None},
        {"Unknown", State::Blocked, Break::None},
        {"Missing", State::Pending, Break::Token},
        {"Waiting for token", State::Pending, Break::Token},
        {"Dangling", State::Failed, Break::Pull},
        {"Not managed", State::Skipped, Break::None},
        {"Not listed", State::Pending, Break::Account},
        {"Ready", State::Ready, Break::None},
        {"Stale URLs", State::Pending, Break::Pull},
        {"Unreadable", State::Failed, Break::Pull},
        {"Wrong password", State::Failed, Break::Pull},
        {"Token missing", State::Failed, Break::Token},
        {"Token invalidated", State::Failed, Break::Token},
        {"Bound: waiting", State::Pending, Break::Token},
        {"Bound: valid", State::Ready, Break::None},
        {"Bound: renewal due", State::Pending, Break::None},
        {"Bound: expired", State::Failed, Break::Token},
    }};
    return all.at(std::to_underlying(kind));
}

std::pair<Kind, QString> ofBound(const PullSecret &pull, const QDateTime &now)
{
    if (pull.isReadable && pull.urls.isEmpty())
        return {Kind::BoundWaiting, u"OpenShift has not filled in %1 yet."_s.arg(pull.id.name)};
    if (!pull.lifetime)
        return {Kind::Unreadable, u"The token in %1 cannot be read."_s.arg(pull.id.name)};
    const QString expiry = timeText(pull.lifetime->expiry);
    if (now >= pull.lifetime->expiry)
        return {Kind::Expired, u"Its token expired at %1, and OpenShift has not renewed it."_s.arg(expiry)};
    if (now >= pull.lifetime->renewal())
        return {Kind::RenewalDue, u"OpenShift should have renewed its token by now. It expires at %1."_s.arg(expiry)};
    return {Kind::BoundValid, u"OpenShift renews its token at %1."_s.arg(timeText(pull.lifetime->renewal()))};
}

std::pair<Kind, QString> ofLegacy(const PullSecret &pull, const TokenPtr &token, const UrlSet &urls)
{
    const QString fault = payloadFault(pull, token, urls);
    if (!pull.isReadable)
        return {Kind::Unreadable, fault};
    if (!token || !token->isFilled())
        return {Kind::TokenMissing, u"The token Secret of %1 is missing."_s.arg(pull.id.name)};
    if (!token->invalidSince.isEmpty()) {
        return {Kind::TokenInvalidated,
                u"Kubernetes has refused its token since %1, as unused."_s.arg(oneLine(token->invalidSince, 20))};
    }
    if (!fault.isEmpty())
        return {pull.differsFrom(*token) ? Kind::WrongPassword : Kind::StaleUrls, fault};
    if (urls.isUndecided)
        return {Kind::Unknown, u"Which URLs %1 should hold is not known. %2"_s.arg(pull.id.name, urls.doubt)};
    if (pull.urls.isEmpty())
        return {Kind::NotApplicable, u"No registry is known, so %1 is empty."_s.arg(pull.id.name)};
    if (!urls.isComplete())
        return {Kind::Ready, u"Its pull Secret holds its token for every known registry URL. "_s + urls.doubt};
    return {Kind::Ready, u"Its pull Secret holds its token for every registry URL."_s};
}

Standing withoutPullSecret(const AccountSecrets &secrets, const Inventory &inventory, const RegistryState &registry)
{
    if (registry.isRegistryDisabled)
        return {Kind::NotApplicable, u"OpenShift's image registry is turned off."_s};
    if (registry.urls.isUndecided)
        return {Kind::Unknown, u"Which pull Secret it needs is not known. "_s + registry.urls.doubt};
    if (registry.urls.urls.isEmpty() && !registry.observesOnly)
        return {Kind::NotApplicable, u"No registry is known, so it needs no pull Secret."_s};
    if (inventory.pending.isEmpty())
        return {Kind::Missing, u"It has no pull Secret."_s};

    Standing standing{.kind = Kind::WaitingForToken, .tokenName = inventory.pending};
    const TokenPtr token = secrets.tokens.value(inventory.pending);
    if (token && !token->isFilled()) {
        standing.message = u"kube-controller-manager has not filled in %1, which was made at %2."_s.arg(
            inventory.pending, timeText(token->created));
    } else {
        standing.message = u"Making its pull Secret was begun, and not finished."_s;
    }
    return standing;
}

QString pullNameOf(const AccountSecrets &secrets, const Inventory &inventory)
{
    if (!secrets.account)
        return secrets.pulls.isEmpty() ? QString() : secrets.pulls.firstKey();
    if (!secrets.account->boundSecret.isEmpty())
        return secrets.account->boundSecret;
    return inventory.current.isEmpty() ? inventory.brokenLinks.value(0) : inventory.current;
}

} // namespace

Standing Standing::of(const AccountSecrets &secrets, const Inventory &inventory, const RegistryState &registry)
{
    const QString name = pullNameOf(secrets, inventory);
    if (name.isEmpty() && secrets.account)
        return withoutPullSecret(secrets, inventory, registry);

    Standing standing{.pullName = name, .pull = secrets.pulls.value(name)};
    const PullPtr &pull = standing.pull;
    const auto &account = secrets.account;
    std::pair<Kind, QString> verdict;
    if (!account) {
        verdict = {Kind::NotApplicable, secrets.id.type == serviceAccountKind
                                            ? u"The account does not exist, and Secrets still name it."_s
                                            : u"It is marked as managed, and names no account."_s};
    } else if (!secrets.exists(name)) {
        verdict = {Kind::Dangling, u"It lists %1, which does not exist."_s.arg(oneLine(name, 80))};
    } else if (pull && pull->isBound) {
        verdict = ofBound(*pull, registry.now);
    } else if (!pull || !pull->isManaged || pull->account.name != secrets.id.name) {
        verdict = {Kind::Unmanaged, u"It lists %1, which is someone's own and is left alone."_s.arg(name)};
    } else if (inventory.deadPulls.contains(pull) && inventory.tokenOf(*pull)) {
        verdict = {Kind::TokenMissing, u"%1 was made for an earlier account of this name."_s.arg(name)};
    } else {
        verdict = ofLegacy(*pull, inventory.tokenOf(*pull), registry.urls);
        if ((verdict.first == Kind::Ready || verdict.first == Kind::Unknown)
            && !(account->secrets.contains(name) && account->imagePullSecrets.contains(name)))
            verdict = {Kind::Unlisted, u"%1 is not in both of its lists."_s.arg(name)};
    }
    std::tie(standing.kind, standing.message) = verdict;
    if (pull)
        standing.tokenName = pull->tokenName;
    else if (!inventory.unusedTokens.isEmpty())
        standing.tokenName = inventory.unusedTokens.first()->id.name;
    return standing;
}

QString Standing::name() const
{
    return QString::fromLatin1(traitsOf(kind).name);
}

State Standing::state() const
{
    return traitsOf(kind).state;
}

Standing::Break Standing::brokenAt() const
{
    return traitsOf(kind).brokenAt;
}

} // namespace Pilothouse::Dockercfg
