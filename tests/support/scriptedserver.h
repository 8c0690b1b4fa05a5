#pragma once

#include "core/kube/config/contextconfig.h"

#include <QSslServer>

/// An HTTPS server for the answers that a real API server will not give on demand.
class ScriptedServer : public QSslServer
{
    Q_OBJECT

public:
    struct Received
    {
        QByteArray method;
        QByteArray target;
        QMap<QByteArray, QByteArray> headers; ///< By lower-case name.
    };

    struct Answer
    {
        int status = 200; ///< 0 closes the connection with no answer.
        QByteArray body = "{}";
        QByteArray headers = {}; ///< Whole lines, each ending in CRLF.
        bool staysOpen = false; ///< Like a watch: the body has no end.
    };

    ScriptedServer();

    /// With the token "scripted-token".
    [[nodiscard]] Pilothouse::ContextConfig config() const;
    /// Each request gets the next answer; the last is repeated.
    void answerWith(QList<Answer> answers);
    void answerWith(std::function<Answer(const Received &)> script);
    [[nodiscard]] const QList<Received> &received() const { return m_received; }

private:
    void serve(QTcpSocket *socket, QByteArray &buffer);

    QByteArray m_certificate;
    std::function<Answer(const Received &)> m_script;
    QList<Received> m_received;
};
