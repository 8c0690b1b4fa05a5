#pragma once

#include <QTcpServer>
#include <QUrl>

/// Passes TCP through to a real server on loopback, until it is told to misbehave. It also serves as an HTTP or SOCKS5
/// proxy to that one server.
class FaultProxy : public QTcpServer
{
    Q_OBJECT

public:
    enum class Mode {
        Pass,
        Refuse, ///< Closes every connection, old and new.
        BlackHole, ///< Keeps connections open and delivers nothing.
        LoseNextReply, ///< Delivers a request, closes the connection in place of its answer, and goes back to Pass.
    };

    /// With a key and its certificate in \a identity, it is reached over TLS.
    explicit FaultProxy(QUrl upstream, QByteArray identity = {});

    [[nodiscard]] QUrl url() const;
    void setMode(Mode mode);
    [[nodiscard]] int connectionCount() const { return m_connectionCount; }
    /// Of the server's, in a black hole or a lost reply.
    [[nodiscard]] qsizetype swallowedBytes() const { return m_swallowedBytes; }

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void accept();

    QUrl m_upstream;
    QByteArray m_identity;
    Mode m_mode = Mode::Pass;
    int m_connectionCount = 0;
    qsizetype m_swallowedBytes = 0;
};
