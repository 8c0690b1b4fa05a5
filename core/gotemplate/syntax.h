#pragma once

#include "core/gotemplate/template.h"

#include <vector>

namespace Pilothouse::GoTemplate {

struct Pipeline;

/// One word of a command, and the fields that are taken from it.
struct Operand
{
    enum class Kind { Literal, Dot, Variable, Function, Parentheses };

    Kind kind = Kind::Literal;
    qsizetype offset = 0;
    QByteArray name = {};
    Value literal = {};
    std::shared_ptr<const Pipeline> inner = {};
    QByteArrayList fields = {};
};

using Command = std::vector<Operand>;

struct Pipeline
{
    QByteArrayList variables;
    bool isAssignment = false; ///< With `=`, to variables that exist, and not with `:=`.
    std::vector<Command> commands;
};

struct Node
{
    enum class Kind { Text, Action, If, With, Range, Break, Continue, Call };

    Kind kind = Kind::Text;
    qsizetype offset = 0;
    QByteArray text = {}; ///< Or the name of the template to call.
    Pipeline pipeline = {};
    std::vector<Node> body = {};
    std::vector<Node> otherwise = {};
};

struct Program
{
    std::vector<Node> main;
    QMap<QByteArray, std::vector<Node>> defined;
};

/// Throws a Fault, also for a function or a variable that does not exist.
Program parse(const QByteArray &text, const Dialect &dialect);

} // namespace Pilothouse::GoTemplate
