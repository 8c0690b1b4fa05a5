#include "controllers/dockercfg/planning/decide.h"

#include "controllers/dockercfg/objects/names.h"
#include "controllers/dockercfg/planning/plans.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Dockercfg {
namespace {

using Kind = Standing::Kind;

const QString standingLabel = u"Standing"_s;
const QString pullLabel = u"Pull Secret"_s;
const QString tokenLabel = u"Token"_s;
const QString urlsLabel = u"URLs"_s;

constexpr Duration resyncInterval = 10min;

QList<Fact> factsOf(const AccountSecrets &secrets, const Inventory &inventory, const Standing &standing)
{
    const PullPtr &pull = standing.pull;
    QList<Fact> facts{
        {standingLabel, standing.name()}, {pullLabel, standing.pullName}, {tokenLabel, standing.tokenName}};
    if (pull && pull->lifetime)
        facts.last() = {tokenLabel, pull->lifetime->expiry, u"expiry"_s};
    if (pull && pull->isReadable)
        facts += {{urlsLabel, pull->urls.size()}, {u"Registries"_s, forDisplay(pull->urls.join(u", "))}};
    if (const TokenPtr token = secrets.tokens.value(standing.tokenName))
        facts.append({standing.kind == Kind::WaitingForToken ? u"Waiting since"_s : u"Token made"_s, token->created});
    if (pull)
        facts.append({u"Finalizers"_s, pull->finalizers.join(u", ")});

    QStringList spares;
    for (const PullPtr &spare : inventory.keptPulls) {
        if (spare != pull)
            spares.append(spare->id.name);
    }
    return facts << Fact{u"Also has"_s, listed(spares, 20)};
}

/// What keeps an account from going further that is neither ours to write nor its own fault.
void noteWhatIsAwaited(Decision &decision, const AccountSecrets &secrets, const Inventory &inventory,
                       const Standing &standing)
{
    const TokenPtr pending = secrets.tokens.value(inventory.pending);
    const QString reserved = pending ? pullNameFor(secrets.id.name, pending->uid) : QString();
    if (standing.pull && standing.pull->deleting) {
        decision.state = State::Pending;
        decision.message = u"%1 is being deleted, and is held by the finalizer %2."_s.arg(
            standing.pullName, listed(standing.pull->finalizers));
    } else if (standing.pull && inventory.awaitsCollection(*standing.pull)) {
        decision.state = State::Pending;
        decision.message += u" The garbage collector is to remove the pull Secret."_s;
        decision.awaitsChange = true;
    } else if (secrets.exists(reserved)) {
        decision.state = State::Failed;
        decision.message = u"The name %1 is taken by someone's own Secret. Rotate gives it another."_s.arg(reserved);
    } else {
        decision.awaitsChange = standing.kind == Kind::WaitingForToken;
    }
}

Error refusalFor(const UrlSet &urls)
{
    return {Error::Kind::Refused, u"The registry's URLs are not known. "_s + urls.doubt,
            u"Ask for the right to list and watch it, or name the registry with --registry-url alone."_s};
}

/// For an account with no plan, while the URLs are undecided.
void noteDoubt(Decision &decision, const Inventory &inventory, const Standing &standing, const UrlSet &urls)
{
    if (standing.kind == Kind::Unknown)
        decision.links = {{registryRow, Link::Kind::Source, true}};
    else if (inventory.current.isEmpty())
        decision.message += u" No new pair can be made. "_s + urls.doubt;
    if (inventory.current.isEmpty())
        decision.refusal = std::make_shared<Error>(refusalFor(urls));
}

Duration nextLookAt(const Standing &standing, const QDateTime &now)
{
    if (!standing.pull || !standing.pull->lifetime)
        return resyncInterval;
    const Lifetime lifetime = standing.pull->lifetime.value_or(Lifetime());
    const QDateTime next = now < lifetime.renewal() ? lifetime.renewal() : lifetime.expiry;
    return next > now ? std::min(next - now, resyncInterval) : resyncInterval;
}

} // namespace

QStringList columns()
{
    return {standingLabel, pullLabel, tokenLabel, urlsLabel};
}

Verdict decide(const AccountSecrets &secrets, const RegistryState &registry)
{
    const Inventory inventory(secrets);
    const Standing standing = Standing::of(secrets, inventory, registry);
    Decision decision{{secrets.id, standing.state(), standing.message}};
    decision.uid = secrets.account ? secrets.account->uid : QString();
    decision.facts = factsOf(secrets, inventory, standing);
    decision.recheckAfter = nextLookAt(standing, registry.now);
    const bool isSound =
        standing.state() == State::Ready || standing.state() == State::Skipped || standing.kind == Kind::Unknown;
    if (!standing.pullName.isEmpty()) {
        decision.products = {
            {{secretKind, secrets.id.namespaceName, standing.pullName}, isSound ? QString() : standing.message}};
    }

    Plan rotation;
    if (!registry.observesOnly) {
        decision.plan = planFor(secrets, inventory, registry.urls);
        if (secrets.account && !registry.urls.isUndecided)
            rotation = planRotation(secrets, inventory, registry.urls);
    }
    if (decision.plan.isEmpty()) {
        noteWhatIsAwaited(decision, secrets, inventory, standing);
        if (decision.state == State::Failed && standing.brokenAt() == Standing::Break::Token && !rotation.isEmpty()
            && standing.pull)
            decision.message += u" Rotate replaces the pair."_s;
        if (secrets.account && registry.urls.isUndecided)
            noteDoubt(decision, inventory, standing, registry.urls);
    } else {
        if (isSound)
            decision.message = decision.plan.steps().first().reason;
        if (decision.plan.hasLoss())
            decision.message += u" Mending that takes something away, so automatic mode leaves it to you."_s;
        decision.state = State::Drifted;
    }
    if (!inventory.warnings.isEmpty()) {
        decision.state = State::Failed;
        decision.message = inventory.warnings.join(u' ');
        // Overwriting it unasked would hide that someone has tried this.
        decision.isManualOnly = inventory.isPendingForged;
    }
    const auto isStale = [&registry](const PullPtr &pull) { return pull->urls != registry.urls.wantedFor(pull->urls); };
    return {{standing, rotation, std::ranges::any_of(inventory.keptPulls, isStale)}, decision};
}

std::optional<Decision> decideOnRegistry(const UrlSet &urls)
{
    if (!urls.isUndecided)
        return std::nullopt;
    // Nothing is known against the registry, so it counts as a cause only through the accounts that wait for it.
    Decision row{{registryRow, State::Pending, refusalFor(urls).message}};
    row.listed = false;
    return row;
}

bool needsConfirming(const Verdict &verdict)
{
    // Noting a token's name depends on the account alone, and its resourceVersion guards that.
    const QList<Step> steps = verdict.decision.plan.steps();
    if (verdict.standing.kind == Kind::Missing && steps.size() == 1 && !steps.first().lateValues.isEmpty())
        return false;
    // A wait for a token needs none: the watch ends it, and the plan that follows is confirmed.
    return !steps.isEmpty() || verdict.standing.kind == Kind::Dangling || verdict.standing.kind == Kind::TokenMissing;
}

} // namespace Pilothouse::Dockercfg
