#pragma once

#include "core/base/clock.h"

#include <QStringList>

namespace Pilothouse {

/// Replaces control and bidirectional-override characters, so that others' text cannot drive a terminal.
/// Line feeds and tabs stay.
QString printable(QString text);

/// printable(), on one line and no longer than \a maxLength.
QString oneLine(const QString &text, qsizetype maxLength = 2000);

/// \a word as a shell must be given it.
QString shellWord(QString word);

/// "1 Secret", "3 Secrets".
QString counted(qsizetype count, const QString &noun);

/// "a", "a and b", "a, b and c"; past \a most, "a, b and 4 more".
QString listed(const QStringList &items, qsizetype most = 4);

/// "45 s", "12 min", "3 h", "9 d".
QString shortDuration(Duration duration);

/// The candidate that \a name is most likely a misspelling of, or an empty string if none is close.
QString nearestName(const QString &name, const QStringList &candidates);

} // namespace Pilothouse
