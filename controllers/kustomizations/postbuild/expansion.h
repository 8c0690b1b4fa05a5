#pragma once

#include "core/base/result.h"

#include <QMap>

namespace Pilothouse::Flux {

/// Which uses of a variable that is not set are errors.
enum class Strictness {
    None,
    Bare, ///< Only ${NAME}, as in Flux 2.8.
    AllButDefaults,
};

struct Expansion
{
    /// What became of a variable. Where uses differ, the last of these is kept.
    enum class Outcome { Value, Default, Nothing };

    QString text;
    QMap<QString, Outcome> uses;
};

/// Flux's variable substitution, whose grammar looks like the shell's and is not. docs/reference/variables.md has it.
/// An error's excerpt is the "${" and the name of the faulty expansion.
Result<Expansion> expand(const QString &text, const QMap<QString, QString> &variables, Strictness strictness);

/// The names in whatever looks like an expansion in \a text, which need not be valid.
QStringList variablesNamedIn(const QString &text);

} // namespace Pilothouse::Flux
