#pragma once

#include "tests/support/httpstandin.h"
#include "tests/support/kubelet/containerlogs.h"

#include <QSslConfiguration>
#include <QWebSocketServer>

/// Kubelet's API for logs, exec and port-forward, as the API server calls it. A container is "namespace/pod/name".
class KubeletStandIn : public QObject
{
    Q_OBJECT

public:
    /// The port on loopback that stands for \a port of \a pod, which is "namespace/name". 0 if nothing listens.
    using PortMap = std::function<quint16(const QString &pod, int port)>;

    KubeletStandIn(const QString &certificateFile, const QString &keyFile);

    /// The manifest of a Node that the API server takes this for the kubelet of.
    static QString node(const QString &name);

    /// Takes over a connection on which TLS is about to start.
    void serve(QSslSocket *socket);

    ContainerLogs logs;
    PortMap portMap = [](const QString & /*pod*/, int /*port*/) { return quint16(0); };
    QStringList commandsRun; ///< "namespace/pod/container: sh -c …"

private:
    void route(QSslSocket *socket);
    void forwardOver(QWebSocket *socket);

    QSslConfiguration m_tls;
    QWebSocketServer m_webSockets{{}, QWebSocketServer::NonSecureMode};
};
