#pragma once

#include "controllers/kustomizations/cel/cel.h"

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

/// Fails as Invalid or NotEvaluated. \a declared are the variables that the expression may name.
std::expected<Expression, Verdict> parse(const QString &text, const QStringList &declared);

} // namespace Pilothouse::Cel
