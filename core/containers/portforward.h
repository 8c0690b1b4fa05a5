#pragma once

#include "core/containers/podset.h"

#include <QTcpServer>

namespace Pilothouse {

/// A port on loopback that leads to a port of a pod, a workload or a Service. When its pod goes, it takes another of
/// the same workload or Service.
class PortForward : public QObject
{
    Q_OBJECT

public:
    /// Each holds a connection to the server.
    static constexpr int maxConnections = 200;

    struct Target
    {
        ObjectId id;
        int port = 0; ///< Of a Service, its own and not its pods'.

        bool operator==(const Target &) const = default;
    };

    /// The TCP ports that \a object declares, with their names.
    static QMap<int, QString> portsOf(const GroupKind &type, const QJsonObject &object);

    PortForward(Cluster &cluster, Target target);

    /// 0 takes any free port.
    Task<Result<>> open(quint16 localPort, StopToken stop);

    [[nodiscard]] const Target &target() const { return m_target; }
    /// "127.0.0.1:8080"
    [[nodiscard]] QString address() const;
    /// Where the next connection would go. Null while no pod runs.
    [[nodiscard]] LivePodPtr pod() const;
    [[nodiscard]] int connectionCount() const { return m_connectionCount; }
    /// Why the last connection failed, if it did.
    [[nodiscard]] const QString &fault() const { return m_fault; }

signals:
    void changed();

private:
    Task<Result<>> findPods(StopToken stop);
    Task<> serve(std::unique_ptr<QTcpSocket, QScopedPointerDeleteLater> socket, StopToken stop);
    Task<Result<>> carry(QTcpSocket *socket, StopToken stop);

    Cluster &m_cluster;
    Target m_target;
    QString m_podPort; ///< A number or a name.
    ObjectId m_lastPod;
    PodSet m_pods;
    QTcpServer m_server;
    int m_connectionCount = 0;
    QString m_fault;
    Scope m_scope;
};

/// The port-forwards of one session.
class PortForwards : public QObject
{
    Q_OBJECT

public:
    explicit PortForwards(Cluster &cluster);

    /// Gives its address. With no \a localPort, one that is open to that target already will do.
    Task<Result<QString>> open(PortForward::Target target, quint16 localPort, StopToken stop);
    void close(const QString &address);
    [[nodiscard]] const std::vector<std::unique_ptr<PortForward>> &all() const { return m_forwards; }

signals:
    void changed();

private:
    Cluster &m_cluster;
    std::vector<std::unique_ptr<PortForward>> m_forwards;
};

} // namespace Pilothouse
