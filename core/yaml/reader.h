#pragma once

#include "core/base/result.h"

#include <QHash>
#include <QJsonValue>

namespace Pilothouse::Yaml {

constexpr int maxDepth = 200;
/// Counts values after aliases are expanded, which is what stops an alias bomb.
constexpr qsizetype maxValues = 2'000'000;

struct Document
{
    QJsonValue value;
    /// The line of each value in the first four levels, by its path: "clusters[0].cluster.server".
    QHash<QString, int> lines;
    int line = 1; ///< Where the value starts.
    int repeatedKeyLine = 0; ///< Of the first key that a map has twice. The last value counts.
    int index = 0; ///< How many documents come before it, counting empty ones.
};

enum class Numbers { Typed, AsText };

/// Reads YAML or JSON as Kubernetes does, with its scalar types and merge keys. Empty documents are left out.
/// An error starts with "line N: " and quotes none of the input, which may be secret.
/// Its kind is Refused if a limit was passed.
Result<QList<Document>> read(const QByteArray &bytes);

/// Likewise, with the line of every value, or of its key if it has one. It is slower, so it is for locating a fault.
Result<QList<Document>> readWithAllLines(const QByteArray &bytes);

/// Like read(), but stops after the first document, as Go's programs do when they expect only one.
/// With AsText, a number is what they make of it in a field that takes a string.
Result<QList<Document>> readFirst(const QByteArray &bytes, Numbers numbers);

} // namespace Pilothouse::Yaml
