#include "controllers/dockercfg/accountwatch.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Dockercfg {
namespace {

Query secretsOfType(const QString &type)
{
    return {.type = secretKind, .fieldSelector = fieldEquals(u"type"_s, type)};
}

} // namespace

AccountWatch::AccountWatch(Cluster &cluster)
    : m_accounts(cluster.watch<Account>({serviceAccountKind}))
    , m_pulls(cluster.watch<PullSecret>(secretsOfType(pullType)))
    , m_tokens(cluster.watch<TokenSecret>(secretsOfType(tokenType)))
{
    connect(m_accounts.notifier(), &UntypedStore::changed, this, &AccountWatch::followAccounts);
    connect(m_pulls.notifier(), &UntypedStore::changed, this, &AccountWatch::followSecrets);
    connect(m_tokens.notifier(), &UntypedStore::changed, this, &AccountWatch::followSecrets);
    for (const UntypedStore *store : {m_accounts.notifier(), m_pulls.notifier(), m_tokens.notifier()})
        connect(store, &UntypedStore::statusChanged, this, &AccountWatch::statusChanged);
}

FeedStatus AccountWatch::status() const
{
    return FeedStatus::ofAll({m_accounts.status(), m_pulls.status(), m_tokens.status()});
}

QList<ObjectId> AccountWatch::rows() const
{
    return m_accounts.ids() + m_claims.targets();
}

AccountSecrets AccountWatch::secretsOf(const ObjectId &row) const
{
    AccountSecrets secrets{row, m_accounts.find(row)};
    for (const ObjectId &secret : m_claims.sourcesOf(row))
        secrets.claimants.append(secret.name);
    for (QString name = secrets.nextToSeek(); !name.isEmpty(); name = secrets.nextToSeek()) {
        secrets.sought.insert(name);
        if (const PullPtr pull = m_pulls.find(secrets.secretId(name)))
            secrets.pulls.insert(name, pull);
        else if (const TokenPtr token = m_tokens.find(secrets.secretId(name)))
            secrets.tokens.insert(name, token);
    }
    return secrets;
}

void AccountWatch::follow(const AccountSecrets &secrets)
{
    QList<ObjectId> sought;
    for (const QString &name : secrets.sought)
        sought.append(secrets.secretId(name));
    m_sought.set(secrets.id, sought);
}

void AccountWatch::followAccounts(const QList<ObjectId> &ids)
{
    for (const ObjectId &id : ids)
        noteMark(id, m_accounts.find(id).get());
    emit rowsChanged(ids);
}

void AccountWatch::followSecrets(const QList<ObjectId> &ids)
{
    QList<ObjectId> concerned;
    for (const ObjectId &id : ids) {
        const PullPtr pull = m_pulls.find(id);
        const TokenPtr token = m_tokens.find(id);
        QList<ObjectId> row;
        if (pull && pull->isManaged)
            row.append(
                pull->account.name.isEmpty() ? id : ObjectId{serviceAccountKind, id.namespaceName, pull->account.name});
        else if (token && token->isManaged && token->account.isWhole())
            row.append({serviceAccountKind, id.namespaceName, token->account.name});
        concerned += m_claims.targetsOf(id) + row + m_sought.sourcesOf(id);
        m_claims.set(id, row);
        noteMark(id, pull.get());
        emit secretChanged(id);
    }
    emit rowsChanged(concerned);
}

void AccountWatch::noteMark(const ObjectId &id, const Annotated *object)
{
    const bool hadMark = hasOpenShiftMark();
    if (object && object->hasOpenShiftMark)
        m_marked.insert(id);
    else
        m_marked.remove(id);
    if (hadMark != hasOpenShiftMark())
        emit statusChanged();
}

} // namespace Pilothouse::Dockercfg
