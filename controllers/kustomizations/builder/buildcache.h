#pragma once

#include "controllers/kustomizations/source/memo.h"

#include <QString>

namespace Pilothouse::Flux {

/// What kustomize printed, by the digest of all that it read. Safe on any thread, and between processes.
/// It only saves time: an entry that is damaged or cannot be written is as good as absent.
class BuildCache
{
public:
    /// An empty \a folder keeps everything in memory.
    explicit BuildCache(QString folder);

    std::optional<QByteArray> find(const QByteArray &key);
    /// In memory only, until it is persisted.
    void store(const QByteArray &key, const QByteArray &built);
    void persist(const QByteArray &key);
    void removeFromDisk(const QByteArray &key) const;
    /// Removes the least recently used entries beyond 256 MiB.
    void prune() const;

private:
    [[nodiscard]] QString pathOf(const QByteArray &key) const;

    QString m_folder;
    Memo<QByteArray> m_recent{128};
};

} // namespace Pilothouse::Flux
