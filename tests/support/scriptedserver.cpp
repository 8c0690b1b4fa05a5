#include "tests/support/scriptedserver.h"

#include "tests/support/testing.h"

#include <QProcess>
#include <QSslConfiguration>
#include <QSslKey>

namespace {

/// A key and its self-signed certificate, one after the other.
QByteArray makeIdentity()
{
    QProcess openssl;
    openssl.startCommand("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout - "
                         "-subj /CN=scripted -addext subjectAltName=IP:127.0.0.1");
    if (!openssl.waitForFinished() || openssl.exitCode() != 0)
        qFatal() << "openssl failed:" << openssl.readAllStandardError();
    return openssl.readAllStandardOutput();
}

} // namespace

ScriptedServer::ScriptedServer()
{
    static const QByteArray identity = makeIdentity();
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setLocalCertificate(QSslCertificate(identity));
    tls.setPrivateKey(QSslKey(identity, QSsl::Ec));
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    setSslConfiguration(tls);
    m_certificate = tls.localCertificate().toPem();

    answerWith(QList<Answer>{{}});
    connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] {
        QTcpSocket *socket = nextPendingConnection();
        connect(socket, &QTcpSocket::readyRead, this,
                [this, socket, buffer = QByteArray()]() mutable { serve(socket, buffer); });
    });
    listen(QHostAddress::LocalHost);
}

ContextConfig ScriptedServer::config() const
{
    ContextConfig config;
    config.name = "scripted";
    config.namespaceName = "default";
    config.cluster.server = u"https://127.0.0.1:%1"_s.arg(serverPort());
    config.cluster.authority.data = m_certificate;
    config.server = QUrl(config.cluster.server);
    config.user.token = "scripted-token";
    return config;
}

void ScriptedServer::answerWith(QList<Answer> answers)
{
    m_script = [answers](const Received &) mutable {
        return answers.size() > 1 ? answers.takeFirst() : answers.first();
    };
}

void ScriptedServer::answerWith(std::function<Answer(const Received &)> script)
{
    m_script = std::move(script);
}

void ScriptedServer::serve(QTcpSocket *socket, QByteArray &buffer)
{
    buffer += socket->readAll();
    const qsizetype headEnd = buffer.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    QList<QByteArray> lines = buffer.first(headEnd).split('\n');
    const QList<QByteArray> start = lines.takeFirst().split(' ');
    Received request{start.value(0), start.value(1), {}};
    for (const QByteArray &line : lines)
        request.headers.insert(line.first(line.indexOf(':')).toLower(), line.sliced(line.indexOf(':') + 1).trimmed());
    if (buffer.size() < headEnd + 4 + request.headers.value("content-length").toInt())
        return;
    buffer.clear();
    m_received.append(request);

    const Answer answer = m_script(request);
    if (answer.status == 0) {
        socket->abort();
        return;
    }
    const QByteArray length =
        answer.staysOpen ? "" : "Content-Length: " + QByteArray::number(answer.body.size()) + "\r\n";
    socket->write("HTTP/1.1 " + QByteArray::number(answer.status) + " Scripted\r\n" + answer.headers + length + "\r\n"
                  + answer.body);
}
