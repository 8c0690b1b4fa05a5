#include "controllers/dockercfg/planning/inventory.h"

#include "controllers/dockercfg/objects/names.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Dockercfg {

Inventory::Inventory(const AccountSecrets &secrets)
    : m_account{secrets.id.name, secrets.account ? secrets.account->uid : QString()}
{
    for (const PullPtr &pull : secrets.pulls) {
        const bool belongsHere =
            secrets.id.type == serviceAccountKind ? pull->account.name == secrets.id.name : pull->id == secrets.id;
        if (pull->isManaged && belongsHere)
            sortPull(secrets, pull);
    }
    if (secrets.account) {
        chooseCurrent(secrets);
        checkPending(secrets);
    }
    sortTokens(secrets);
}

void Inventory::sortPull(const AccountSecrets &secrets, const PullPtr &pull)
{
    const QString &name = pull->id.name;
    const TokenPtr token = secrets.tokens.value(pull->tokenName);
    const bool isForThisAccount = m_account.isWhole() && pull->account == m_account;
    bool isDead = false;
    if (token && token->wasMadeFor(pull->account)) {
        m_tokens.insert(name, token);
        isDead = !isForThisAccount;
    } else if (secrets.exists(pull->tokenName) || !isObjectName(pull->tokenName)) {
        m_adopted.insert(name);
        warnings.append(u"%1 names \"%2\" as its token, which is not a token Secret that was made for it. "
                        "That is neither copied nor deleted."_s.arg(name, oneLine(pull->tokenName, 80)));
    } else if (!pull->controllerUid.isEmpty()) {
        m_collected.insert(name);
    } else {
        // With another UID it may be a working copy of a Secret from another namespace.
        isDead = isForThisAccount;
    }
    // A name that we would not have given is someone's own choice, whatever its annotations say.
    const bool hasOurName = name.startsWith(pullPrefix(pull->account.name));
    if (!hasOurName && !pull->account.name.isEmpty())
        m_adopted.insert(name);
    (isDead && hasOurName ? deadPulls : keptPulls).append(pull);
}

void Inventory::chooseCurrent(const AccountSecrets &secrets)
{
    for (const QString &name : secrets.account->links()) {
        const PullPtr pull = secrets.pulls.value(name);
        if (!secrets.exists(name) || deadPulls.contains(pull) || (pull && pull->deleting))
            brokenLinks.append(name);
        else if (current.isEmpty() || (!m_tokens.contains(current) && m_tokens.contains(name)))
            current = name;
    }
    // A tool that rewrites the account's lists must not cost a new pair each time.
    for (const PullPtr &pull : std::as_const(keptPulls)) {
        const TokenPtr token = tokenOf(*pull);
        if (current.isEmpty() && token && token->isFilled() && !pull->deleting
            && pull->id.name.startsWith(pullPrefix(m_account.name)))
            current = pull->id.name;
    }
}

void Inventory::checkPending(const AccountSecrets &secrets)
{
    const QString &name = secrets.account->pendingToken;
    if (name.isEmpty())
        return;
    // One that was made for an earlier account of this name is ours to delete, and its name is then free.
    const TokenPtr token = secrets.tokens.value(name);
    const bool isOurs = token && token->wasMadeFor({m_account.name, token->account.uid});
    const bool isFree = !secrets.exists(name) && isObjectName(name) && name.startsWith(tokenPrefix(m_account.name));
    isPendingForged = !isOurs && !isFree;
    if (isPendingForged) {
        warnings.append(u"Its pending-token annotation names \"%1\", which is not a token Secret that was made for it. "
                        "That is neither copied nor deleted."_s.arg(oneLine(name, 80)));
    } else if (current.isEmpty()) {
        pending = name;
    }
}

void Inventory::sortTokens(const AccountSecrets &secrets)
{
    QSet<QString> named;
    for (const PullPtr &pull : secrets.pulls) {
        if (!deadPulls.contains(pull))
            named.insert(pull->tokenName);
    }
    for (const TokenPtr &token : secrets.tokens) {
        if (secrets.id.type != serviceAccountKind || !token->wasMadeFor({m_account.name, token->account.uid}))
            continue;
        const bool isPending = token->id.name == pending && token->account == m_account;
        (isPending || named.contains(token->id.name) ? keptTokens : unusedTokens).append(token);
    }
}

} // namespace Pilothouse::Dockercfg
