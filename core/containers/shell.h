#pragma once

#include "core/kube/watch/cluster.h"
#include "core/runtime/writing/writegate.h"

#include <QSize>

namespace Pilothouse {

/// A shell in a container. It starts behind the lock and in the journal, as a write does, and locking ends it.
class Shell : public QObject
{
    Q_OBJECT

public:
    Shell(Cluster &cluster, WriteGate &gate);

    /// Gives the shell's exit status. \a stop hangs up.
    Task<Result<int>> run(ObjectId pod, QString container, StopToken stop);
    void type(const QByteArray &bytes);
    /// In columns and rows.
    void resize(QSize size);

signals:
    void printed(const QByteArray &bytes);

private:
    Task<Result<WriteReply>> connectTo(ObjectId pod, QString container, WritePermit permit, StopToken stop);

    Cluster &m_cluster;
    WriteGate &m_gate;
    std::unique_ptr<Channel> m_channel;
    QSize m_size{80, 24};
};

} // namespace Pilothouse
