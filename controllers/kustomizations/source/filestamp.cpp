#include "controllers/kustomizations/source/filestamp.h"

#include <QFile>

#include <sys/stat.h>

namespace Pilothouse::Flux {

std::optional<FileStamp> FileStamp::of(const QString &path)
{
    struct stat status = {};
    if (::stat(QFile::encodeName(path).constData(), &status) != 0)
        return std::nullopt;
    const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) + std::chrono::nanoseconds(status.st_ctim.tv_nsec);
    return FileStamp{status.st_dev, status.st_ino, status.st_size, changed};
}

bool FileStamp::isConclusive() const
{
    return std::chrono::system_clock::now().time_since_epoch() - changed > std::chrono::seconds(2);
}

} // namespace Pilothouse::Flux
