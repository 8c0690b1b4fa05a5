#pragma once

#include "controllers/dockercfg/objects/accountsecrets.h"
#include "core/graph/relation.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Dockercfg {

/// The service accounts and the two types of Secret, joined into rows.
class AccountWatch : public QObject
{
    Q_OBJECT

public:
    explicit AccountWatch(Cluster &cluster);

    /// Live only in the namespaces in which all three may be listed.
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] bool hasOpenShiftMark() const { return !m_marked.isEmpty(); }
    [[nodiscard]] ObjectId firstMarked() const { return hasOpenShiftMark() ? std::ranges::min(m_marked) : ObjectId(); }
    [[nodiscard]] QList<ObjectId> rows() const;

    /// As the stores have them.
    [[nodiscard]] AccountSecrets secretsOf(const ObjectId &row) const;
    /// From now on, a change to any Secret that was sought for the row concerns it.
    void follow(const AccountSecrets &secrets);

signals:
    void rowsChanged(const QList<Pilothouse::ObjectId> &rows);
    void secretChanged(const Pilothouse::ObjectId &secret);
    /// status() or hasOpenShiftMark().
    void statusChanged();

private:
    void followAccounts(const QList<ObjectId> &ids);
    void followSecrets(const QList<ObjectId> &ids);
    void noteMark(const ObjectId &id, const Annotated *object);

    Store<Account> m_accounts;
    Store<PullSecret> m_pulls;
    Store<TokenSecret> m_tokens;
    Relation m_claims; ///< From a managed Secret to its row.
    Relation m_sought; ///< From a row to Secrets.
    QSet<ObjectId> m_marked;
};

} // namespace Pilothouse::Dockercfg
