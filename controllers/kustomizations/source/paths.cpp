#include "controllers/kustomizations/source/paths.h"

#include <QDir>
#include <QStringBuilder>

namespace Pilothouse::Flux {

QString childPath(const QString &folder, const QString &name)
{
    if (folder.isEmpty() || name.isEmpty())
        return folder.isEmpty() ? name : folder;
    return folder % u'/' % name;
}

QString parentPath(const QString &path)
{
    return path.first(std::max<qsizetype>(path.lastIndexOf(u'/'), 0));
}

QString baseName(const QString &path)
{
    return path.sliced(path.lastIndexOf(u'/') + 1);
}

bool isWithin(const QString &path, const QString &folder)
{
    return folder.isEmpty() || path == folder || (path.startsWith(folder) && path.at(folder.size()) == u'/');
}

QString pathBelow(const QString &path, const QString &folder)
{
    return folder.isEmpty() ? path : path.mid(folder.size() + 1);
}

std::optional<QString> resolvePath(const QString &folder, const QString &reference)
{
    const QString path = QDir::cleanPath(childPath(folder, reference));
    if (reference.startsWith(u'/') || path == u".." || path.startsWith(u"../"))
        return std::nullopt;
    return path == u"." ? QString() : path;
}

QString confinedPath(const QString &path)
{
    QString confined;
    for (const QString &segment : path.split(u'/', Qt::SkipEmptyParts)) {
        if (segment == u"..")
            confined = parentPath(confined);
        else if (segment != u".")
            confined = childPath(confined, segment);
    }
    return confined;
}

} // namespace Pilothouse::Flux
