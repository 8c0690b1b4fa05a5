#include "tests/support/testing.h"

#include "core/yaml/reader.h"

#include <QDir>
#include <QSaveFile>

QJsonObject yaml(const QString &text)
{
    const auto documents = Yaml::read(text.toUtf8());
    if (!documents)
        qFatal() << "Bad fixture:" << documents.error().message << text;
    return documents->value(0).value.toObject();
}

QString writeFile(const QString &path, const QByteArray &bytes)
{
    QDir().mkpath(QFileInfo(path).absolutePath());
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.commit())
        qFatal() << "Cannot write" << path;
    return path;
}

QByteArray contentsOf(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

namespace Pilothouse {

char *toString(State state)
{
    return QTest::toString(stateName(state));
}

char *toString(const ObjectId &id)
{
    return QTest::toString(id.text());
}

char *toString(Error::Kind kind)
{
    return QTest::toString(std::to_underlying(kind));
}

} // namespace Pilothouse
