#pragma once

#include "core/base/result.h"

#include <QJsonObject>

namespace Pilothouse::Cel {

struct Verdict
{
    enum class Kind {
        True,
        False,
        Undecided, ///< Evaluation failed, as on a field that is not there yet. Flux keeps waiting.
        Invalid, ///< It does not compile, or its result is no boolean. Flux gives up.
        NotEvaluated, ///< It uses CEL that we do not have.
    };

    Kind kind = Kind::NotEvaluated;
    QString reason = {};
};

/// Evaluates a condition in the part of the Common Expression Language that Flux's users write.
/// Each member of \a variables is a variable. docs/reference/checkouts.md lists the forms.
Verdict test(const QString &expression, const QJsonObject &variables);

} // namespace Pilothouse::Cel
