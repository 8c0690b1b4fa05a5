#pragma once

#include <QByteArray>
#include <QHash>

#include <string>

namespace Pilothouse::Yaml {

/// Go's YAML also ends a line at CR, U+0085, U+2028 and U+2029, and keeps the last two in a scalar as they are.
/// yaml-cpp knows only LF. So it is given that for each, and the two are put back into the scalars that it finds.
class LineBreaks
{
public:
    explicit LineBreaks(const QByteArray &bytes);

    /// What to parse.
    [[nodiscard]] const QByteArray &text() const { return m_text; }
    /// The value of the scalar at \a position of the text, which yaml-cpp has read as \a parsed.
    [[nodiscard]] std::string restored(const std::string &parsed, qsizetype position) const;

private:
    /// The breaks, as they were written, in the white space at \a position. That is moved past it.
    QByteArrayList takeBreaks(qsizetype &position) const;
    [[nodiscard]] qsizetype skipProperties(qsizetype position) const;
    [[nodiscard]] QByteArray quoted(qsizetype position) const;
    [[nodiscard]] QByteArray unquoted(const QByteArray &parsed, qsizetype position, bool isBlock) const;

    QByteArray m_text;
    QHash<qsizetype, QByteArray> m_separators; ///< By the position of the LF that stands for each.
};

} // namespace Pilothouse::Yaml
