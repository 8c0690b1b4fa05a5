#pragma once

#include "core/base/result.h"

#include <QJsonObject>

#include <variant>

namespace Pilothouse::Flux {

/// Keys, and positions in lists.
using ValuePath = QList<std::variant<QString, qsizetype>>;

/// "a.b[0].c".
QString fieldText(const ValuePath &path);
/// Undefined if there is none.
QJsonValue valueAt(QJsonValue root, const ValuePath &path);
/// Makes the maps and lists on the way.
QJsonValue withValueAt(const QJsonValue &root, const ValuePath &path, const QJsonValue &value);

struct Assignment
{
    ValuePath path;
    QJsonValue value;
};

/// Reads "PATH=VALUE" as `helm --set` does: a comma in \a value starts another. An error quotes none of \a value.
Result<QList<Assignment>> parseAssignments(const QString &targetPath, QString value, bool isLiteral);

} // namespace Pilothouse::Flux
