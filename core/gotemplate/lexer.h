#pragma once

#include "core/gotemplate/template.h"

namespace Pilothouse::GoTemplate {

struct Token
{
    enum class Kind { Text, Open, Close, Word, Field, Variable, Literal, Symbol, End };

    Kind kind = Kind::End;
    qsizetype offset = 0;
    QByteArray text = {}; ///< A field's has no dot.
    Value literal = {};
    bool followsSpace = false;
};

/// Ends with an End. Comments are dropped, and trim markers carried out. Throws a Fault.
QList<Token> split(const QByteArray &text, const Dialect &dialect);

} // namespace Pilothouse::GoTemplate
