#include "controllers/dockercfg/objects/accountsecrets.h"

#include "controllers/dockercfg/objects/names.h"
#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Dockercfg {
namespace {

void add(AccountSecrets &secrets, const QString &name, const QJsonObject &secret)
{
    bool isManaged = false;
    if (secret[u"type"] == pullType)
        isManaged = (secrets.pulls[name] = std::make_shared<PullSecret>(secretKind, secret))->isManaged;
    else if (secret[u"type"] == tokenType)
        isManaged = (secrets.tokens[name] = std::make_shared<TokenSecret>(secretKind, secret))->isManaged;
    else
        secrets.strangers.insert(name);
    if (isManaged)
        secrets.stored.insert(name, secret);
}

} // namespace

bool AccountSecrets::exists(const QString &name) const
{
    return pulls.contains(name) || tokens.contains(name) || strangers.contains(name);
}

QString AccountSecrets::nextToSeek() const
{
    QStringList names = claimants;
    if (account) {
        names += account->links() << account->pendingToken << account->boundSecret;
        if (const TokenPtr pending = tokens.value(account->pendingToken))
            names.append(pullNameFor(id.name, pending->uid));
    }
    for (const PullPtr &pull : pulls)
        names.append(pull->tokenName);
    const auto isNew = [this](const QString &name) { return !sought.contains(name) && isObjectName(name); };
    const auto found = std::ranges::find_if(names, isNew);
    return found == names.end() ? QString() : *found;
}

Task<Result<AccountSecrets>> confirm(Cluster &cluster, AccountSecrets cached, StopToken stop)
{
    // The account is read after the claimants were listed, and it names a token before that is made. So a token that
    // is in use never looks abandoned.
    AccountSecrets secrets{.id = cached.id, .claimants = cached.claimants};
    if (cached.id.type == serviceAccountKind && isObjectName(cached.id.name)) {
        const Result<QJsonObject> account = co_await cluster.fetch(cached.id, stop);
        if (account)
            secrets.account = std::make_shared<Account>(serviceAccountKind, *account);
        else if (account.error().kind != Error::Kind::NotFound)
            co_return failure(account.error());
    }
    for (QString name = secrets.nextToSeek(); !name.isEmpty(); name = secrets.nextToSeek()) {
        secrets.sought.insert(name);
        const Result<QJsonObject> secret = co_await cluster.fetch(secrets.secretId(name), stop);
        if (secret)
            add(secrets, name, *secret);
        else if (secret.error().kind != Error::Kind::NotFound)
            co_return failure(secret.error());
    }
    co_return secrets;
}

} // namespace Pilothouse::Dockercfg
