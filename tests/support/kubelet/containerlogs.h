#pragma once

#include <QDateTime>
#include <QPointer>
#include <QTcpSocket>
#include <QUrlQuery>

/// The logs that a kubelet keeps. A container is "namespace/pod/name".
class ContainerLogs
{
public:
    void add(const QString &container, const QByteArrayList &lines);
    /// Its log becomes the previous one, and those who follow it are cut off.
    void restart(const QString &container);
    /// Cuts them off, and keeps the log.
    void disconnectFollowers(const QString &container);
    [[nodiscard]] bool isFollowed(const QString &container) const;

    void serve(QTcpSocket *socket, const QString &container, const QUrlQuery &query);

private:
    struct Line
    {
        QDateTime time;
        QByteArray stamp;
        QByteArray text;
    };

    struct Reader
    {
        QPointer<QTcpSocket> socket;
        bool wantsStamps = false;
    };

    struct Log
    {
        QList<Line> lines;
        std::optional<QList<Line>> previous;
        QList<Reader> followers;
    };

    static void send(const Reader &reader, const QList<Line> &lines);
    static void finish(const Reader &reader);

    QHash<QString, Log> m_logs;
    qint64 m_lineCount = 0;
};
