// Usage: relay PORT (record FILE | list FILE COPIES PATH). Passes plain HTTP on to that port of loopback, and prints
// its own.
//   record  appends each request to FILE, on a line: port, method, target, three headers and body, between tabs.
//   list    answers for the list at PATH itself, with the one in FILE, that many times over under other names.

#include "core/kube/watch/listsplitter.h"
#include "tests/support/httpstandin.h"

#include <QCoreApplication>
#include <QFile>
#include <QUrlQuery>

#include <print>

using namespace Pilothouse;

namespace {

/// Gives an answer, or no value to have the request passed on.
using Hook = HttpStandIn::Fault;

Hook recorder(const QString &path, quint16 port)
{
    return [path, port](const HttpStandIn::Request &request) -> std::optional<QByteArray> {
        QByteArrayList fields{QByteArray::number(port), request.method, request.target};
        for (const char *header : {"content-type", "authorization", "x-consul-token"})
            fields.append(request.headers.value(header));
        fields.append(request.body.simplified());
        if (QFile file(path); !file.open(QIODevice::Append) || file.write(fields.join('\t') + '\n') < 0)
            qFatal("A request could not be recorded.");
        return std::nullopt;
    };
}

Hook replayer(const QString &listFile, int copies, const QString &path)
{
    QFile file(listFile);
    const PageText list = splitListPage(file.open(QIODevice::ReadOnly) ? file.readAll() : "", {}).value();
    QByteArrayList objects;
    for (int copy = 0; copy < copies; ++copy) {
        const QByteArray name = R"("name":"app)" + (copy == 0 ? QByteArray() : QByteArray::number(copy)) + '-';
        for (QByteArray object : list.items.texts)
            objects.append(object.replace(R"("name":"app-)", name));
    }
    return [objects, path,
            version = list.resourceVersion](const HttpStandIn::Request &request) -> std::optional<QByteArray> {
        const QUrl url(request.target);
        const QUrlQuery query(url);
        if (url.path() != path || query.hasQueryItem("watch") || query.hasQueryItem("fieldSelector"))
            return std::nullopt;
        const qsizetype first = query.queryItemValue("continue").toInt();
        const QByteArrayList page = objects.mid(first, query.queryItemValue("limit").toInt());
        const qsizetype next = first + page.size();
        const QString head = R"({"kind":"List","metadata":{"resourceVersion":"%1","continue":"%2"},"items":[)";
        const QString token = next < objects.size() ? QString::number(next) : QString();
        return HttpStandIn::answer(200, head.arg(version, token).toUtf8() + page.join(',') + "]}");
    };
}

void relay(QTcpSocket *client, quint16 port, const Hook &hook)
{
    auto *server = new QTcpSocket(client);
    server->connectToHost(QHostAddress::LocalHost, port);
    QObject::connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
    QObject::connect(server, &QTcpSocket::disconnected, client, &QTcpSocket::disconnectFromHost);
    QObject::connect(server, &QTcpSocket::readyRead, client, [=] { client->write(server->readAll()); });
    QObject::connect(client, &QTcpSocket::readyRead, server, [client, server, &hook, bytes = QByteArray()]() mutable {
        bytes += client->readAll();
        const std::optional<HttpStandIn::Request> request = HttpStandIn::Request::from(bytes);
        if (!request)
            return;
        if (const std::optional<QByteArray> answer = hook(*request))
            client->write(*answer);
        else
            server->write(bytes);
        bytes.clear();
    });
}

} // namespace

int main(int argc, char **argv)
try {
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const quint16 port = arguments.value(1).toUShort();
    const Hook hook = arguments.value(2) == "record"
                          ? recorder(arguments.value(3), port)
                          : replayer(arguments.value(3), arguments.value(4).toInt(), arguments.value(5));
    QTcpServer listener;
    QObject::connect(&listener, &QTcpServer::pendingConnectionAvailable, &listener,
                     [&] { relay(listener.nextPendingConnection(), port, hook); });
    listener.listen(QHostAddress::LocalHost);
    std::println("{}", listener.serverPort());
    std::fflush(stdout);
    return QCoreApplication::exec();
} catch (const std::exception &fault) {
    qFatal("%s", fault.what());
}
