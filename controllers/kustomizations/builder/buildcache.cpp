#include "controllers/kustomizations/builder/buildcache.h"

namespace Pilothouse::Flux {

BuildCache::BuildCache(QString folder)
    : m_disk(std::move(folder), 256)
{
}

std::optional<QByteArray> BuildCache::find(const QByteArray &key)
{
    return m_recent.find(key).or_else([&] { return m_disk.find(key); });
}

void BuildCache::store(const QByteArray &key, const QByteArray &built)
{
    m_recent.keep(key, built, built.size());
}

void BuildCache::persist(const QByteArray &key)
{
    if (const std::optional<QByteArray> built = m_recent.find(key); built && !m_disk.contains(key))
        m_disk.store(key, *built);
}

} // namespace Pilothouse::Flux
