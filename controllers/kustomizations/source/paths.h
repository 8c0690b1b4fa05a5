#pragma once

#include <QString>

#include <optional>

namespace Pilothouse::Flux {

// A path in a tree is relative and clean: "apps/shop". The root is the empty path.

QString childPath(const QString &folder, const QString &name);
QString parentPath(const QString &path);
QString baseName(const QString &path);
/// Whether \a path is \a folder or lies below it, comparing whole segments.
bool isWithin(const QString &path, const QString &folder);
/// \a path, which is within \a folder, as seen from there.
QString pathBelow(const QString &path, const QString &folder);

/// Where \a reference leads from \a folder; nowhere if it is absolute or climbs above the root.
std::optional<QString> resolvePath(const QString &folder, const QString &reference);
/// As Flux joins spec.path to the root: ".." stops there.
QString confinedPath(const QString &path);

} // namespace Pilothouse::Flux
