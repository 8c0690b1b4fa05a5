#pragma once

#include "core/kube/watch/store.h"
#include "core/runtime/running/counterpart.h"

namespace Pilothouse::Dockercfg {

/// Finds out from discovery whether the cluster is OpenShift, and if so follows what it says of its registry.
class OpenShiftWatch : public QObject
{
    Q_OBJECT

public:
    explicit OpenShiftWatch(Cluster &cluster);

    [[nodiscard]] bool isLoading() const;
    /// Unknown if discovery has failed.
    [[nodiscard]] Presence presence() const { return m_presence; }
    [[nodiscard]] bool isRegistryDisabled() const;
    [[nodiscard]] QStringList externalUrls() const;
    [[nodiscard]] bool hidesExternalUrls() const;

signals:
    void changed();

private:
    /// A ClusterVersion, a ClusterOperator or the Image configuration.
    struct Config : Object
    {
        Config(const GroupKind &type, const QJsonObject &json);

        bool disablesRegistry;
        QStringList externalUrls;
    };

    Task<> follow(StopToken stop);
    void watchConfig();

    Cluster &m_cluster;
    bool m_hasAsked = false;
    Presence m_presence = Presence::Unknown;
    QMap<QString, Store<Config>> m_configs; ///< By kind.
    Scope m_scope;
};

} // namespace Pilothouse::Dockercfg
