#include "core/containers/portforward.h"

#include "core/kube/kinds/lineage.h"
#include "core/kube/transport/splice.h"
#include "core/objects/kinds.h"
#include "core/objects/podspec.h"

#include <QNetworkProxy>

namespace Pilothouse {
namespace {

enum ForwardStream { DataStream, ErrorStream };

/// A pod that is being replaced is worth this long a wait.
constexpr Duration longestWaitForPod = 20s;

bool hasEnded(const QTcpSocket &socket)
{
    return socket.state() != QAbstractSocket::ConnectedState;
}

Task<bool> untilSocket(QTcpSocket *socket, std::function<bool()> condition, StopToken stop)
{
    while (!stop.stop_requested() && !condition() && !hasEnded(*socket)) {
        Wakeup wakeup(stop);
        wakeup.wakeOn(socket, &QTcpSocket::readyRead);
        wakeup.wakeOn(socket, &QTcpSocket::bytesWritten);
        wakeup.wakeOn(socket, &QTcpSocket::stateChanged);
        co_await wakeup;
    }
    co_return !stop.stop_requested() && condition();
}

Task<> carryIn(QTcpSocket *socket, Channel *channel, StopToken stop)
{
    const std::function<bool()> hasBytes = [socket] { return socket->bytesAvailable() > 0; };
    while (co_await untilSocket(socket, hasBytes, stop) && co_await channel->drained(socketBacklog, stop))
        channel->send(DataStream, socket->read(32 << 10));
    co_await channel->drained(0, stop);
    if (!stop.stop_requested() && hasEnded(*socket))
        channel->close();
}

Task<Result<>> carryOut(Channel *channel, QTcpSocket *socket, StopToken stop)
{
    const std::function<bool()> hasRoom = [socket] { return socket->bytesToWrite() < socketBacklog; };
    // Each stream starts with the port's number.
    QSet<int> begun;
    while (const std::optional<Channel::Message> message = co_await channel->next(stop)) {
        const QByteArray bytes = message->bytes.mid(begun.contains(message->stream) ? 0 : 2);
        begun.insert(message->stream);
        if (message->stream == ErrorStream && !bytes.isEmpty())
            co_return failure(Error::Kind::Failed, QString::fromUtf8(bytes));
        if (co_await untilSocket(socket, hasRoom, stop) && !hasEnded(*socket))
            socket->write(bytes);
    }
    co_await untilSocket(socket, [socket] { return socket->bytesToWrite() == 0; }, stop);
    co_return {};
}

} // namespace

QMap<int, QString> PortForward::portsOf(const GroupKind &type, const QJsonObject &object)
{
    if (type != serviceKind)
        return LivePod(podKind, {{u"spec"_s, podSpecOf(type, object[u"spec"])}}).ports;
    QMap<int, QString> ports;
    for (const QJsonValue port : object[u"spec"][u"ports"].toArray()) {
        if (port[u"protocol"].toString(u"TCP"_s) == u"TCP")
            ports.insert(port[u"port"].toInt(), port[u"name"].toString());
    }
    return ports;
}

PortForward::PortForward(Cluster &cluster, Target target)
    : m_cluster(cluster)
    , m_target(std::move(target))
    , m_podPort(QString::number(m_target.port))
    , m_lastPod(m_target.id)
    , m_pods(cluster)
{
    m_server.setProxy(QNetworkProxy::NoProxy);
    connect(&m_pods, &PodSet::changed, this, &PortForward::changed);
    connect(&m_server, &QTcpServer::pendingConnectionAvailable, this, [this] {
        serve(std::unique_ptr<QTcpSocket, QScopedPointerDeleteLater>(m_server.nextPendingConnection()),
              m_scope.token());
    });
}

Task<Result<>> PortForward::open(quint16 localPort, StopToken stop)
{
    if (const Result<> found = co_await findPods(stop); !found)
        co_return found;
    if (!m_server.listen(QHostAddress::LocalHost, localPort))
        co_return failure(Error::Kind::Refused,
                          u"Cannot listen on port %1: %2."_s.arg(localPort).arg(m_server.errorString()),
                          u"Choose another."_s);
    co_return {};
}

Task<Result<>> PortForward::findPods(StopToken stop)
{
    const ObjectId id = m_target.id;
    const Result<QJsonObject> object = co_await m_cluster.fetch(id, stop);
    if (!object)
        co_return failure(object.error());
    if (id.type == serviceKind && !portsOf(id.type, *object).contains(m_target.port))
        co_return failure(Error::Kind::BadInput,
                          u"The Service %1 has no TCP port %2."_s.arg(id.path()).arg(m_target.port));
    for (const QJsonValue port : object->value(u"spec")[u"ports"].toArray()) {
        if (port[u"port"] == m_target.port && port[u"protocol"] == "TCP"_L1)
            m_podPort = port[u"targetPort"].toVariant().toString();
    }
    if (id.type == podKind) {
        QList<ObjectId> owners = (co_await Lineage::of(&m_cluster, id, stop)).owners;
        owners.removeIf(
            [](const ObjectId &owner) { return owner.type != deploymentKind && owner.type != replicaSetKind; });
        // A StatefulSet's pod comes back under its name, and a DaemonSet's siblings are on other nodes.
        if (!owners.isEmpty())
            co_await m_pods.follow(owners.last(), stop);
    }
    co_return co_await m_pods.follow(id, stop);
}

QString PortForward::address() const
{
    return u"%1:%2"_s.arg(m_server.serverAddress().toString()).arg(m_server.serverPort());
}

LivePodPtr PortForward::pod() const
{
    const auto isUsable = [](const LivePodPtr &any) { return any && any->isRunning && !any->deleting; };
    // The very pod that was asked for need not be ready: that may be why it is wanted.
    if (LivePodPtr last = m_pods.find(m_lastPod); isUsable(last) && (last->isReady || last->id == m_target.id))
        return last;
    const LivePodPtr best = m_pods.pods().value(0);
    return isUsable(best) ? best : nullptr;
}

Task<> PortForward::serve(std::unique_ptr<QTcpSocket, QScopedPointerDeleteLater> socket, StopToken stop)
{
    Result<> carried = failure(Error::Kind::Refused, u"More than %1 connections are refused."_s.arg(maxConnections));
    socket->setReadBufferSize(socketBacklog);
    if (++m_connectionCount <= maxConnections) {
        emit changed();
        carried = co_await carry(socket.get(), stop);
    }
    --m_connectionCount;
    socket->abort();
    if (stop.stop_requested())
        co_return;
    m_fault = carried ? QString() : forDisplay(carried.error().message);
    emit changed();
}

Task<Result<>> PortForward::carry(QTcpSocket *socket, StopToken stop)
{
    Scope deadline(stop);
    deadline.stopAfter(m_cluster.client().clock(), longestWaitForPod);
    if (!co_await until(&m_pods, &PodSet::changed, [this] { return pod() != nullptr; }, deadline.token()))
        co_return failure(Error::Kind::Failed, u"No pod of it is running."_s);
    const LivePodPtr chosen = pod();
    m_lastPod = chosen->id;
    const int port = chosen->ports.key(m_podPort, m_podPort.toInt());
    if (port == 0)
        co_return failure(Error::Kind::Failed, u"The pod %1 has no port named %2."_s.arg(chosen->id.name, m_podPort));

    const auto channel = co_await m_cluster.client().forwardPort(chosen->id.namespaceName, chosen->id.name, port, stop);
    if (!channel)
        co_return failure(channel.error());
    const Scope inward(stop);
    carryIn(socket, channel->get(), inward.token());
    co_return co_await carryOut(channel->get(), socket, stop);
}

PortForwards::PortForwards(Cluster &cluster)
    : m_cluster(cluster)
{
}

Task<Result<QString>> PortForwards::open(PortForward::Target target, quint16 localPort, StopToken stop)
{
    for (const std::unique_ptr<PortForward> &open : m_forwards) {
        if (localPort == 0 && open->target() == target)
            co_return open->address();
    }
    auto forward = std::make_unique<PortForward>(m_cluster, target);
    if (const Result<> opened = co_await forward->open(localPort, stop); !opened)
        co_return failure(opened.error());
    connect(forward.get(), &PortForward::changed, this, &PortForwards::changed);
    const QString address = m_forwards.emplace_back(std::move(forward))->address();
    emit changed();
    co_return address;
}

void PortForwards::close(const QString &address)
{
    std::erase_if(m_forwards, [&address](const auto &forward) { return forward->address() == address; });
    emit changed();
}

} // namespace Pilothouse
