#pragma once

#include "core/kube/watch/store.h"

namespace Pilothouse::Dockercfg {

struct Settings
{
    QList<ObjectId> services = {}; ///< Beyond OpenShift's two.
    QStringList urls = {};
    QString clusterDomain = u"cluster.local"_s;
};

/// From "NAMESPACE/NAME".
std::optional<ObjectId> parseServiceName(const QString &text);
/// HOST[:PORT][/PATH], as kubelet reads a pull Secret's keys.
bool isRegistryUrl(const QString &text);

struct RegistryService : Object
{
    RegistryService(const GroupKind &type, const QJsonObject &json);

    /// Each way in which an image's name may reach it.
    [[nodiscard]] QStringList urls(const QString &clusterDomain) const;

    QString clusterIp;
    int port;
};

/// The URLs that every managed pull Secret should hold.
struct UrlSet
{
    /// What a Secret that holds \a present should hold. An incomplete set takes nothing away.
    [[nodiscard]] QStringList wantedFor(const QStringList &present) const;
    [[nodiscard]] bool isComplete() const { return doubt.isEmpty(); }
    bool operator==(const UrlSet &) const = default;

    QStringList urls; ///< Sorted.
    QString doubt = {}; ///< Why there may be more, as a sentence.
    bool isUndecided = false; ///< The doubt is about the only registry, or about one that the user has named.
};

/// For people to read: someone may have put a login into one.
QString urlsText(const QStringList &urls);

/// Follows the registry's Services.
class RegistryWatch : public QObject
{
    Q_OBJECT

public:
    struct Entry
    {
        ObjectId id;
        std::shared_ptr<const RegistryService> service;
        bool isVisible;
        bool wasAskedFor;
    };

    RegistryWatch(Cluster &cluster, Settings settings);

    /// Live once every Service has been listed or refused. Until then the set means nothing.
    [[nodiscard]] FeedStatus status() const;
    [[nodiscard]] QList<Entry> entries() const;
    [[nodiscard]] UrlSet urls(const QStringList &more) const;
    /// An error if a Service that the user has named has not existed since the watch began.
    [[nodiscard]] Result<> checkNames() const;

signals:
    void changed();

private:
    void noteWhatExists();

    Settings m_settings;
    QSet<ObjectId> m_seen;
    QMap<ObjectId, Store<RegistryService>> m_services;
};

} // namespace Pilothouse::Dockercfg
