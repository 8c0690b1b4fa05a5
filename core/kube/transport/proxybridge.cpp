#include "core/kube/transport/proxybridge.h"

#include "core/base/log.h"
#include "core/kube/transport/splice.h"

#include <QSslSocket>
#include <QTcpServer>

namespace Pilothouse {
namespace {

void bridge(QTcpSocket *near, const QNetworkProxy &proxy, const QSslConfiguration &tls)
{
    auto *far = new QSslSocket(near);
    far->setProxy(QNetworkProxy::NoProxy);
    far->setSslConfiguration(tls);
    QObject::connect(near, &QTcpSocket::disconnected, near, &QObject::deleteLater);
    QObject::connect(far, &QSslSocket::encrypted, near, [near, far] {
        splice(near, far);
        splice(far, near);
    });
    QObject::connect(far, &QSslSocket::errorOccurred, near, [near, far] {
        if (far->isEncrypted())
            return;
        qCWarning(requestLog).noquote() << "The https proxy cannot be used:" << far->errorString();
        near->write("HTTP/1.1 503 Service Unavailable\r\nContent-Length: 0\r\n\r\n");
        near->disconnectFromHost();
    });
    far->connectToHostEncrypted(proxy.hostName(), proxy.port());
}

} // namespace

QNetworkProxy reachable(const Proxy &proxy, const QSslConfiguration &tls, QObject *owner)
{
    if (!proxy.usesTls)
        return proxy.address;
    QSslConfiguration own = QSslConfiguration::defaultConfiguration();
    own.setCaCertificates(QSslConfiguration::systemCaCertificates() + tls.caCertificates());
    own.setPeerVerifyMode(tls.peerVerifyMode());

    auto *server = new QTcpServer(owner);
    server->setProxy(QNetworkProxy::NoProxy);
    server->listen(QHostAddress::LocalHost);
    QObject::connect(server, &QTcpServer::pendingConnectionAvailable, server,
                     [=] { bridge(server->nextPendingConnection(), proxy.address, own); });
    QNetworkProxy near = proxy.address;
    near.setHostName(server->serverAddress().toString());
    near.setPort(server->serverPort());
    return near;
}

} // namespace Pilothouse
