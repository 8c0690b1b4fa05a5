#pragma once

#include "controllers/kustomizations/source/fileedit.h"

namespace Pilothouse::Flux {

/// A piece of a line that also stands in a field's value, and so may be where that comes from. Never shown.
struct Token
{
    /// Those of \a file that stand in \a value.
    static QList<Token> allIn(const SourceFilePtr &file, const QString &value);

    [[nodiscard]] Location location() const { return {file->origin(), line}; }
    /// Its file, with a variant in its place that is of the same type.
    [[nodiscard]] FileEdit edit() const;
    /// Whether \a after is \a before with that very variant.
    [[nodiscard]] bool explains(const QString &before, const QString &after) const;

    SourceFilePtr file;
    int line = 0;
    qsizetype start = 0; ///< In the file's text.
    QString text;
    QStringList keys; ///< Those above it and on its line, the outermost first.
    int documentLine = 0; ///< Of the last "---" before it.
};

/// Where \a part stands in \a text with no letter or digit beside it; -1 if nowhere.
qsizetype indexOfWords(const QString &part, const QString &text, qsizetype from = 0);

} // namespace Pilothouse::Flux
