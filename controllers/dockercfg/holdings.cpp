#include "controllers/dockercfg/holdings.h"

#include "controllers/dockercfg/names.h"
#include "core/kube/cluster.h"

namespace Pilothouse::Dockercfg {
namespace {

void add(Holdings &holdings, const QString &name, const QJsonObject &secret)
{
    bool isManaged = false;
    if (secret[u"type"] == pullType)
        isManaged = (holdings.pulls[name] = std::make_shared<PullSecret>(secretKind, secret))->isManaged;
    else if (secret[u"type"] == tokenType)
        isManaged = (holdings.tokens[name] = std::make_shared<TokenSecret>(secretKind, secret))->isManaged;
    else
        holdings.strangers.insert(name);
    if (isManaged)
        holdings.stored.insert(name, secret);
}

} // namespace

bool Holdings::exists(const QString &name) const
{
    return pulls.contains(name) || tokens.contains(name) || strangers.contains(name);
}

QString Holdings::nextToSeek() const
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

Task<Result<Holdings>> confirm(Cluster &cluster, Holdings cached, StopToken stop)
{
    // The account is read after the claimants were listed, and it names a token before that is made. So a token that
    // is in use never looks abandoned.
    Holdings holdings{.id = cached.id, .claimants = cached.claimants};
    if (cached.id.type == accountKind && isObjectName(cached.id.name)) {
        const Result<QJsonObject> account = co_await cluster.fetch(cached.id, stop);
        if (account)
            holdings.account = std::make_shared<Account>(accountKind, *account);
        else if (account.error().kind != Error::Kind::NotFound)
            co_return failure(account.error());
    }
    for (QString name = holdings.nextToSeek(); !name.isEmpty(); name = holdings.nextToSeek()) {
        holdings.sought.insert(name);
        const Result<QJsonObject> secret = co_await cluster.fetch(holdings.secretId(name), stop);
        if (secret)
            add(holdings, name, *secret);
        else if (secret.error().kind != Error::Kind::NotFound)
            co_return failure(secret.error());
    }
    co_return holdings;
}

} // namespace Pilothouse::Dockercfg
