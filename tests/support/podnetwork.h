#pragma once

#include "tests/support/kubelet/kubeletstandin.h"

#include <QDir>
#include <QLocalServer>

/// A control plane has no pod network: its API server tunnels whatever is meant for a pod or a node into a socket in
/// its folder. This answers there, as every kubelet, and as source-controller with the files of "artifacts".
class PodNetwork : public QLocalServer
{
    Q_OBJECT

public:
    explicit PodNetwork(const QString &controlPlaneFolder);

    [[nodiscard]] KubeletStandIn &kubelet() { return m_kubelet; }

protected:
    void incomingConnection(quintptr descriptor) override;

private:
    [[nodiscard]] QByteArray answerTo(const QByteArray &head) const;

    QDir m_folder;
    KubeletStandIn m_kubelet;
};
