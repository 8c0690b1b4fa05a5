#include "controllers/kustomizations/builder/buildcache.h"

#include "controllers/kustomizations/source/digest.h"
#include "core/base/result.h"

#include <QDateTime>
#include <QDir>

namespace Pilothouse::Flux {
namespace {

constexpr qint64 maxBytesOnDisk = qint64(256) << 20;
constexpr qint64 blockSize = 4096;

/// The first line of an entry, which shows up one that was cut short.
QByteArray sealOf(const QByteArray &built)
{
    return "# " + digestOf(built).toHex() + '\n';
}

} // namespace

BuildCache::BuildCache(QString folder)
    : m_folder(std::move(folder))
{
}

std::optional<QByteArray> BuildCache::find(const QByteArray &key)
{
    if (std::optional<QByteArray> recent = m_recent.find(key); recent || m_folder.isEmpty())
        return recent;
    QFile file(pathOf(key));
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QByteArray seal = file.readLine();
    const QByteArray built = file.readAll();
    file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
    if (seal == sealOf(built))
        return built;
    file.remove();
    return std::nullopt;
}

void BuildCache::store(const QByteArray &key, const QByteArray &built)
{
    m_recent.keep(key, built, built.size());
}

void BuildCache::persist(const QByteArray &key)
{
    const std::optional<QByteArray> built = m_recent.find(key);
    if (!built || m_folder.isEmpty() || !QDir().mkpath(m_folder))
        return;
    QFile file(pathOf(key));
    if (file.open(QIODevice::WriteOnly | QIODevice::NewOnly, QFileDevice::ReadOwner | QFileDevice::WriteOwner))
        file.write(sealOf(*built) + *built);
}

void BuildCache::removeFromDisk(const QByteArray &key) const
{
    if (!m_folder.isEmpty())
        QFile::remove(pathOf(key));
}

void BuildCache::prune() const
{
    if (m_folder.isEmpty())
        return;
    qint64 total = 0;
    for (const QFileInfo &entry : QDir(m_folder).entryInfoList({u"*.yaml"_s}, QDir::Files, QDir::Time)) {
        total += entry.size() + blockSize;
        if (total > maxBytesOnDisk)
            QFile::remove(entry.filePath());
    }
}

QString BuildCache::pathOf(const QByteArray &key) const
{
    return u"%1/%2.yaml"_s.arg(m_folder, QLatin1StringView(key.toHex()));
}

} // namespace Pilothouse::Flux
