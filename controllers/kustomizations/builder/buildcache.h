#pragma once

#include "controllers/kustomizations/source/diskcache.h"
#include "core/base/memo.h"

namespace Pilothouse::Flux {

/// What kustomize or helm printed, by the digest of all that it read. Safe on any thread.
class BuildCache
{
public:
    /// An empty \a folder keeps everything in memory.
    explicit BuildCache(QString folder);

    std::optional<QByteArray> find(const QByteArray &key);
    /// In memory only, until it is persisted.
    void store(const QByteArray &key, const QByteArray &built);
    void persist(const QByteArray &key);
    [[nodiscard]] const DiskCache &disk() const { return m_disk; }

private:
    DiskCache m_disk;
    Memo<QByteArray> m_recent{256};
};

} // namespace Pilothouse::Flux
