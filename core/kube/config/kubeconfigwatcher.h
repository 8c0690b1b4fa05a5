#pragma once

#include "core/kube/config/kubeconfig.h"

#include <QFileSystemWatcher>
#include <QTimer>

namespace Pilothouse {

/// Keeps a kubeconfig loaded while its files are edited, replaced by rename, created or removed.
class KubeconfigWatcher : public QObject
{
    Q_OBJECT

public:
    explicit KubeconfigWatcher(KubeconfigSource source);

    [[nodiscard]] const Result<Kubeconfig> &current() const { return m_current; }
    void reload();
    void setSeparateFiles(const QStringList &paths);

signals:
    void changed();

private:
    void watchPaths();

    KubeconfigSource m_source;
    Result<Kubeconfig> m_current;
    QFileSystemWatcher m_files;
    QTimer m_settle;
};

} // namespace Pilothouse
