#include "core/kube/config/kubeconfigwatcher.h"

#include <QFileInfo>

namespace Pilothouse {

KubeconfigWatcher::KubeconfigWatcher(KubeconfigSource source)
    : m_source(std::move(source))
    , m_current(Kubeconfig::load(m_source))
{
    // Tools write a kubeconfig in several steps; read it when they have finished.
    m_settle.setSingleShot(true);
    m_settle.setInterval(150ms);
    const auto schedule = [this] {
        if (!m_settle.isActive())
            m_settle.start();
    };
    connect(&m_files, &QFileSystemWatcher::fileChanged, this, schedule);
    connect(&m_files, &QFileSystemWatcher::directoryChanged, this, schedule);
    connect(&m_settle, &QTimer::timeout, this, &KubeconfigWatcher::reload);
    watchPaths();
}

void KubeconfigWatcher::reload()
{
    const auto isPipe = [](const QString &path) { return QFileInfo::exists(path) && !QFileInfo(path).isFile(); };
    if (std::ranges::any_of(m_source.files, isPipe))
        return; // It can be read only once.
    watchPaths();
    Result<Kubeconfig> loaded = Kubeconfig::load(m_source);
    if (loaded == m_current)
        return;
    m_current = std::move(loaded);
    emit changed();
}

void KubeconfigWatcher::setSeparateFiles(const QStringList &paths)
{
    if (std::exchange(m_source.separateFiles, paths) != paths)
        reload();
}

void KubeconfigWatcher::watchPaths()
{
    // A rename drops the watch on the file, so the folder is watched too and the file is added again.
    for (const QString &path : m_source.files + m_source.separateFiles) {
        const QFileInfo file(path);
        if (file.isFile())
            m_files.addPath(file.absoluteFilePath());
        if (QFileInfo::exists(file.absolutePath()))
            m_files.addPath(file.absolutePath());
    }
}

} // namespace Pilothouse
