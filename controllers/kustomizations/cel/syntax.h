#pragma once

#include "core/base/result.h"

#include <QJsonValue>

#include <vector>

namespace Pilothouse::Cel {

struct Expression
{
    enum class Kind {
        Literal,
        Variable,
        List,
        Select, ///< The field `name` of its one operand.
        Has, ///< Whether that field is there.
        Call, ///< An operator, function or method; a method's receiver is the first operand.
        Loop, ///< A macro such as `all`, which binds `variable` to each item of the first operand in the second.
    };

    Kind kind = Kind::Literal;
    QString name = {};
    std::vector<Expression> operands = {};
    QJsonValue value = {};
    QString variable = {};
};

/// It is Refused if it uses CEL that we do not have. \a declared are the variables that the expression may name.
Result<Expression> parse(const QString &text, const QStringList &declared);

} // namespace Pilothouse::Cel
