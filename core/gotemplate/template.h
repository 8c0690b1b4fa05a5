#pragma once

#include "core/gotemplate/functions.h"

namespace Pilothouse::GoTemplate {

/// How one program has set up Go's text/template.
struct Dialect
{
    Functions functions;
    QByteArray open = "{{";
    QByteArray close = "}}";
    bool refusesMissingKeys = false; ///< Otherwise one can be tested and defaulted.
    qsizetype maxOutput = maxSize;
    QString excessiveOutput = u"its output is larger than 4 MiB"_s;
};

/// Runs a template. An error starts with "line L, column C: " and quotes no value.
/// It is Refused if Go might well run the template.
Result<QByteArray> run(const QByteArray &text, const Value &dot, const Dialect &dialect);

} // namespace Pilothouse::GoTemplate
