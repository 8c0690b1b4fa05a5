#pragma once

#include "core/kube/transport/client.h"
#include "core/objects/object.h"

#include <QHash>
#include <QSet>

namespace Pilothouse {

/// How the server serves a kind, in the version that it prefers.
struct ApiResource
{
    GroupKind type;
    QString version;
    QString plural;
    bool namespaced = false;
    QStringList verbs;
    QStringList shortNames = {};

    [[nodiscard]] QString apiVersion() const;
    /// In lower case: its kind, its plural and its short names.
    [[nodiscard]] QStringList names() const { return QStringList{type.kind.toLower(), plural} + shortNames; }
    /// "deployments.apps"
    [[nodiscard]] QString fullName() const { return type.group.isEmpty() ? plural : plural + u'.' + type.group; }
    /// The collection in one namespace, or in all of them if \a namespaceName is empty.
    [[nodiscard]] QStringList collectionPath(const QString &namespaceName) const;
    [[nodiscard]] QStringList objectPath(const ObjectId &id) const;
};

Error notInstalled(const GroupKind &type);

/// Which kinds the server has. Plurals and scopes are never guessed.
class Discovery : public QObject
{
    Q_OBJECT

public:
    explicit Discovery(Client &client);

    /// An unknown kind is looked up again, at most every few seconds; if still unknown, the error is NotInstalled.
    Task<Result<ApiResource>> resolve(GroupKind type, StopToken stop);
    /// As kubectl takes it: "Deployment", "deployments", "deploy", "deployment.apps" or "deployments.v1.apps". The core
    /// group wins a tie.
    Task<Result<ApiResource>> resolveName(QString name, StopToken stop);
    /// The groups that the server has now, those that do not answer included.
    Task<Result<QSet<QString>>> groups(StopToken stop);
    /// Every kind, as of the last resolve().
    [[nodiscard]] QList<ApiResource> known() const { return m_core.resources.values() + m_groups.resources.values(); }
    /// The next resolve() asks the server. Call it after applying a CRD, or when a known path answers 404.
    void invalidate();

signals:
    void refreshed();

private:
    /// What /api or /apis said.
    struct Catalogue
    {
        QHash<GroupKind, ApiResource> resources;
        QStringList failedGroups;
        QByteArray etag;
        bool isAggregated = true;
    };

    Task<bool> refreshIfDue(StopToken stop);
    Task<> refresh(StopToken stop);
    Task<Result<Catalogue>> fetch(QString root, Catalogue previous, StopToken stop);
    Task<Catalogue> fetchEachVersion(QJsonObject index, StopToken stop);
    [[nodiscard]] const Catalogue &catalogueFor(const GroupKind &type) const;

    Client &m_client;
    Catalogue m_core;
    Catalogue m_groups;
    Result<> m_lastRefresh;
    Instant m_freshUntil;
    bool m_isValid = false;
    bool m_isRefreshing = false;
    Scope m_scope;
};

} // namespace Pilothouse
