#include "tests/support/kubelet/spdysessions.h"

#include "tests/support/kubelet/spdy.h"

#include <QJsonDocument>
#include <QPointer>

namespace {

class Exec : public QObject
{
public:
    Exec(QTcpSocket *socket, const QString &container, const QUrlQuery &query)
        : QObject(socket)
        , m_spdy(new SpdyServer(socket, "v4.channel.k8s.io"))
        , m_hostname(container.section('/', 1, 1).toUtf8())
        , m_command(query.allQueryItemValues("command", QUrl::FullyDecoded).join(' ').toUtf8())
        , m_isInteractive(query.hasQueryItem("input"))
    {
        for (const char *stream : {"input", "output", "error", "tty"})
            m_expectedStreams += query.hasQueryItem(stream) ? 1 : 0;
        connect(m_spdy, &SpdyServer::opened, this, &Exec::addStream);
        connect(m_spdy, &SpdyServer::received, this, &Exec::receive);
    }

private:
    void addStream(quint32 stream, const SpdyServer::Headers &headers)
    {
        m_streams.insert(headers.value("streamtype"), stream);
        if (m_streams.size() < m_expectedStreams)
            return;
        if (m_isInteractive)
            prompt();
        else if (run(m_command))
            end(0);
    }

    void receive(quint32 stream, const QByteArray &data)
    {
        if (stream == m_streams.value("resize") && !data.isEmpty()) {
            const QJsonDocument size = QJsonDocument::fromJson(data.trimmed().split('\n').last());
            m_size = QByteArray::number(size[u"Height"].toInt()) + ' ' + QByteArray::number(size[u"Width"].toInt());
        }
        for (const char key : stream == m_streams.value("stdin") ? data : QByteArray())
            type(key);
    }

    void type(char key)
    {
        if (key == '\r' || key == '\n') {
            print("\r\n");
            if (run(std::exchange(m_line, {})))
                prompt();
        } else if (key == '\x03') {
            m_line.clear();
            print("^C\r\n");
            prompt();
        } else if (key == '\x7f') {
            print(m_line.isEmpty() ? "" : "\b \b");
            m_line.chop(1);
        } else {
            m_line += key;
            print(key == '\x1b' ? "^[" : QByteArray(1, key));
        }
    }

    /// False if that has ended the shell.
    bool run(const QByteArray &line)
    {
        const QByteArray program = line.split(' ').first();
        const QByteArray newline = m_isInteractive ? "\r\n" : "\n";
        if (program == "exit") {
            end(line.mid(5).toInt());
            return false;
        }
        const QMap<QByteArray, QByteArray> answers{{"echo", line.mid(5)}, {"hostname", m_hostname}, {"stty", m_size}};
        if (!program.isEmpty())
            print(answers.value(program, program + ": not found. This shell is a stand-in.") + newline);
        return true;
    }

    void prompt() { print("\x1b[32m" + m_hostname + "\x1b[0m$ "); }
    void print(const QByteArray &text) { m_spdy->send(m_streams.value("stdout"), text); }

    void end(int status)
    {
        const QByteArray code = QByteArray::number(status);
        const QByteArray failure =
            R"({"status": "Failure", "reason": "NonZeroExitCode", "message": "command terminated with non-zero exit code",)"
            R"("details": {"causes": [{"reason": "ExitCode", "message": ")"
            + code + R"("}]}})";
        m_spdy->send(m_streams.value("error"), status == 0 ? R"({"status": "Success"})" : failure);
        for (const quint32 stream : std::as_const(m_streams))
            m_spdy->endStream(stream);
        m_spdy->close();
    }

    SpdyServer *m_spdy;
    QByteArray m_hostname;
    QByteArray m_command;
    bool m_isInteractive;
    qsizetype m_expectedStreams = 1;
    QMap<QByteArray, quint32> m_streams;
    QByteArray m_line;
    QByteArray m_size;
};

/// Each connection that is forwarded has a stream for its errors, and then one for its data.
class Forwards : public QObject
{
public:
    Forwards(QTcpSocket *socket, std::function<quint16(int)> portMap)
        : QObject(socket)
        , m_spdy(new SpdyServer(socket, "portforward.k8s.io"))
        , m_portMap(std::move(portMap))
    {
        connect(m_spdy, &SpdyServer::opened, this, &Forwards::addStream);
        connect(m_spdy, &SpdyServer::received, this, [this](quint32 stream, const QByteArray &data) {
            if (QTcpSocket *inside = m_connections.value(stream))
                inside->write(data);
        });
        connect(m_spdy, &SpdyServer::streamEnded, this, [this](quint32 stream) {
            if (QTcpSocket *inside = m_connections.take(stream))
                inside->disconnectFromHost();
        });
    }

private:
    void addStream(quint32 stream, const SpdyServer::Headers &headers)
    {
        if (headers.value("streamtype") == "error") {
            m_errorStreams.insert(headers.value("requestid"), stream);
            return;
        }
        const quint32 errors = m_errorStreams.take(headers.value("requestid"));
        const int port = headers.value("port").toInt();
        auto *inside = new QTcpSocket(this);
        m_connections.insert(stream, inside);
        connect(inside, &QTcpSocket::readyRead, this, [=, this] { m_spdy->send(stream, inside->readAll()); });
        connect(inside, &QTcpSocket::stateChanged, this, [=, this](QAbstractSocket::SocketState state) {
            if (state != QAbstractSocket::UnconnectedState)
                return;
            if (inside->error() == QAbstractSocket::ConnectionRefusedError)
                m_spdy->send(errors, refusalOf(port));
            m_spdy->endStream(stream);
            m_spdy->endStream(errors);
        });
        inside->connectToHost(QHostAddress::LocalHost, m_portMap(port));
    }

    SpdyServer *m_spdy;
    std::function<quint16(int)> m_portMap;
    QMap<QByteArray, quint32> m_errorStreams;
    QMap<quint32, QPointer<QTcpSocket>> m_connections;
};

} // namespace

void serveExec(QTcpSocket *socket, const QString &container, const QUrlQuery &query)
{
    new Exec(socket, container, query);
}

void serveForwards(QTcpSocket *socket, const std::function<quint16(int)> &portMap)
{
    new Forwards(socket, portMap);
}

QByteArray refusalOf(int port)
{
    return "error forwarding port " + QByteArray::number(port) + " to pod: connect: connection refused";
}
