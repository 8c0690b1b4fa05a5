#pragma once

#include "controllers/dockercfg/objects/accountsecrets.h"

namespace Pilothouse::Dockercfg {

/// Which of an account's Secrets stay and which go. This is the one place where annotations are checked; whatever
/// fails the check is in none of these lists, and so is neither copied nor deleted.
struct Inventory
{
    explicit Inventory(const AccountSecrets &secrets);

    /// The token Secret that \a pull names, if that was made for the same account.
    [[nodiscard]] TokenPtr tokenOf(const PullSecret &pull) const { return m_tokens.value(pull.id.name); }
    /// Whether its token has gone, and the garbage collector is about to remove it.
    [[nodiscard]] bool awaitsCollection(const PullSecret &pull) const { return m_collected.contains(pull.id.name); }

    /// Whether its name or its annotations show that someone has made it their own.
    [[nodiscard]] bool isSomeonesOwn(const PullSecret &pull) const { return m_adopted.contains(pull.id.name); }

    QList<PullPtr> keptPulls;
    QList<PullPtr> deadPulls; ///< Their token or their account has gone.
    QList<TokenPtr> keptTokens;
    QList<TokenPtr> unusedTokens;
    QStringList brokenLinks; ///< Names in the account's lists that lead nowhere, or soon will.
    QString current; ///< The name that both lists should have; empty if the account needs a new pair.
    QString pending; ///< The pending annotation, if it may be acted on.
    bool isPendingForged = false;
    QStringList warnings;

private:
    void sortPull(const AccountSecrets &secrets, const PullPtr &pull);
    void chooseCurrent(const AccountSecrets &secrets);
    void checkPending(const AccountSecrets &secrets);
    void sortTokens(const AccountSecrets &secrets);

    Claim m_account;
    QHash<QString, TokenPtr> m_tokens;
    QSet<QString> m_collected;
    QSet<QString> m_adopted;
};

} // namespace Pilothouse::Dockercfg
