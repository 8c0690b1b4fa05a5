#include "controllers/kustomizations/source/diskcache.h"

#include "controllers/kustomizations/source/digest.h"
#include "core/base/result.h"

#include <QDateTime>
#include <QDir>

namespace Pilothouse::Flux {
namespace {

constexpr qint64 blockSize = 4096;

/// The first line of an entry, which shows up one that was cut short.
QByteArray sealOf(const QByteArray &bytes)
{
    return "# " + digestOf(bytes).toHex() + '\n';
}

} // namespace

DiskCache::DiskCache(QString folder, qint64 maxMebibytes)
    : m_folder(std::move(folder))
    , m_maxBytes(maxMebibytes << 20)
{
}

std::optional<QByteArray> DiskCache::find(const QByteArray &key) const
{
    QFile file(pathOf(key));
    if (m_folder.isEmpty() || !file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return std::nullopt;
    QByteArray bytes = file.read(file.size());
    const QByteArray seal = bytes.first(bytes.indexOf('\n') + 1);
    bytes.slice(seal.size());
    file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
    if (seal == sealOf(bytes))
        return bytes;
    file.remove();
    return std::nullopt;
}

bool DiskCache::contains(const QByteArray &key) const
{
    return !m_folder.isEmpty() && QFile::exists(pathOf(key));
}

void DiskCache::store(const QByteArray &key, const QByteArray &bytes) const
{
    if (m_folder.isEmpty() || !QDir().mkpath(m_folder))
        return;
    QFile file(pathOf(key));
    if (file.open(QIODevice::WriteOnly, QFileDevice::ReadOwner | QFileDevice::WriteOwner))
        file.write(sealOf(bytes) + bytes);
}

void DiskCache::remove(const QByteArray &key) const
{
    if (!m_folder.isEmpty())
        QFile::remove(pathOf(key));
}

void DiskCache::prune() const
{
    if (m_folder.isEmpty())
        return;
    qint64 total = 0;
    for (const QFileInfo &entry : QDir(m_folder).entryInfoList(QDir::Files, QDir::Time)) {
        total += entry.size() + blockSize;
        if (total > m_maxBytes)
            QFile::remove(entry.filePath());
    }
}

QString DiskCache::pathOf(const QByteArray &key) const
{
    return m_folder + u'/' + QLatin1StringView(key.toHex());
}

} // namespace Pilothouse::Flux
