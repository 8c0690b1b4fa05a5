#pragma once

#include <QDir>
#include <QLocalServer>

/// source-controller's file server. A control plane has no pod network: its API server tunnels whatever is meant for a
/// pod into a socket in its folder. This answers there, with the files of the subfolder "artifacts".
class SourceStandIn : public QLocalServer
{
    Q_OBJECT

public:
    explicit SourceStandIn(const QString &controlPlaneFolder);

private:
    [[nodiscard]] QByteArray answerTo(const QByteArray &head) const;

    QDir m_folder;
};
