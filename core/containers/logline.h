#pragma once

#include "core/secrets/masking.h"

namespace Pilothouse {

/// One line of a container's log, fit to be shown.
struct LogLine
{
    enum class Level { Normal, Warning, Error };

    static constexpr qsizetype maxLength = 8000;

    /// \a raw has no line feed, and starts with kubelet's timestamp. A line of JSON becomes "LEVEL message key=value".
    static LogLine parse(const QByteArray &raw, const Secrecy &secrecy);

    QDateTime time;
    QString text;
    Level level = Level::Normal;
    QString pod = {};
    QString container = {};
};

/// The latest lines of several containers, in the order of their times.
class LogBuffer
{
public:
    static constexpr qsizetype maxLines = 50'000;
    static constexpr qsizetype maxCharacters = 16'000'000;

    /// False if some have gone in before the end. Lines that are only a moment late are left where they arrive.
    bool add(const QList<LogLine> &lines);

    [[nodiscard]] const QList<LogLine> &lines() const { return m_lines; }

private:
    QList<LogLine> m_lines;
    qsizetype m_characters = 0;
};

} // namespace Pilothouse
