#pragma once

#include <QString>

#include <chrono>
#include <optional>

namespace Pilothouse::Flux {

/// What tells that a file is unchanged, without reading it.
struct FileStamp
{
    /// No value if the file is not there.
    static std::optional<FileStamp> of(const QString &path);

    /// File systems round times, some to two seconds. Until those have passed, a save may leave the stamp as it is.
    [[nodiscard]] bool isConclusive() const;

    bool operator==(const FileStamp &) const = default;

    quint64 device = 0;
    quint64 inode = 0;
    qint64 size = 0;
    std::chrono::nanoseconds changed{}; ///< Unlike the time of modification, no program can set it back.
};

} // namespace Pilothouse::Flux
