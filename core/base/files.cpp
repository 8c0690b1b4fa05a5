#include "core/base/files.h"

#include <QFile>
#include <QSaveFile>

namespace Pilothouse {

Result<QByteArray> readFile(const QString &path, qint64 maxMebibytes)
{
    constexpr qint64 mebibyte = qint64(1) << 20;
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        return failure(Error::Kind::BadInput, u"Cannot read %1: %2."_s.arg(path, file.errorString()));
    // Asking for the limit itself would allocate that much for each of a repository's thousands of files.
    const qint64 wanted = file.size() > 0 ? std::min(file.size(), maxMebibytes * mebibyte) : maxMebibytes * mebibyte;
    QByteArray bytes = file.read(wanted + 1);
    if (bytes.size() > maxMebibytes * mebibyte)
        return failure(Error::Kind::BadInput, u"%1 is larger than %2 MiB."_s.arg(path, QString::number(maxMebibytes)));
    bytes.squeeze();
    return bytes;
}

Result<> saveFile(const QString &path, const QByteArray &bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) < 0 || !file.commit())
        return failure(Error::Kind::BadInput, u"Cannot save %1: %2."_s.arg(path, file.errorString()));
    return {};
}

} // namespace Pilothouse
