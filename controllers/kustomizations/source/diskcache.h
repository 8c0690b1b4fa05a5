#pragma once

#include <QString>

#include <optional>

namespace Pilothouse::Flux {

/// Bytes by key, in a folder that only the user can read. Safe on any thread, and between processes.
/// It only saves time: an entry that is damaged or cannot be written is as good as absent.
class DiskCache
{
public:
    /// With an empty \a folder it holds nothing.
    DiskCache(QString folder, qint64 maxMebibytes);

    [[nodiscard]] std::optional<QByteArray> find(const QByteArray &key) const;
    [[nodiscard]] bool contains(const QByteArray &key) const;
    void store(const QByteArray &key, const QByteArray &bytes) const;
    void remove(const QByteArray &key) const;
    /// Removes the least recently used entries beyond its size.
    void prune() const;

private:
    [[nodiscard]] QString pathOf(const QByteArray &key) const;

    QString m_folder;
    qint64 m_maxBytes;
};

} // namespace Pilothouse::Flux
