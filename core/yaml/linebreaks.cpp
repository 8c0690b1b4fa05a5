#include "core/yaml/linebreaks.h"

#include <QList>

#include <yaml-cpp/yaml.h>

namespace Pilothouse::Yaml {
namespace {

constexpr QByteArrayView lineSeparator = "\u2028";
constexpr QByteArrayView paragraphSeparator = "\u2029";
constexpr QByteArrayView nextLine = "\xc2\x85";
constexpr QByteArrayView byteOrderMark = "\ufeff";

bool isWhite(char character)
{
    return character == ' ' || character == '\t' || character == '\n';
}

/// Where lines are folded, an LF that comes first is dropped, or becomes a space if it is alone.
QByteArray folded(const QByteArrayList &breaks)
{
    if (breaks.first() != "\n")
        return breaks.join();
    return breaks.size() == 1 ? " " : breaks.sliced(1).join();
}

/// \a gap is the white space that yaml-cpp has made of \a breaks.
QByteArray restoredGap(const QByteArray &gap, QByteArrayList breaks, bool mayBeFolded)
{
    const qsizetype lineFeeds = gap.count('\n');
    if (mayBeFolded && lineFeeds < breaks.size()) {
        const qsizetype kept = lineFeeds == 0 ? gap.size() - 1 : gap.indexOf('\n');
        return gap.left(kept).append(folded(breaks));
    }
    QByteArray result;
    for (const char character : gap)
        result += character == '\n' && !breaks.isEmpty() ? breaks.takeFirst() : QByteArray(1, character);
    return result;
}

} // namespace

LineBreaks::LineBreaks(const QByteArray &bytes)
    : m_text(bytes)
{
    // In UTF-16, any of these bytes may be half of another character.
    if (bytes.contains('\0'))
        return;
    m_text.replace("\r\n", "\n").replace('\r', '\n').replace(nextLine, "\n");
    if (!m_text.contains(lineSeparator) && !m_text.contains(paragraphSeparator))
        return;

    const QByteArray written = std::exchange(m_text, {});
    // yaml-cpp's positions do not count the mark.
    QByteArrayView rest = QByteArrayView(written).sliced(written.startsWith(byteOrderMark) ? byteOrderMark.size() : 0);
    while (!rest.isEmpty()) {
        const bool isSeparator = rest.startsWith(lineSeparator) || rest.startsWith(paragraphSeparator);
        if (isSeparator)
            m_separators.insert(m_text.size(), rest.first(lineSeparator.size()).toByteArray());
        m_text += isSeparator ? '\n' : rest.front();
        rest = rest.sliced(isSeparator ? lineSeparator.size() : 1);
    }
}

std::string LineBreaks::restored(const std::string &parsed, qsizetype position) const
{
    if (m_separators.isEmpty() || std::ranges::none_of(parsed, isWhite))
        return parsed;
    position = skipProperties(position);
    const char style = position < m_text.size() ? m_text.at(position) : ' ';
    if (style == '"' || style == '\'')
        return quoted(position).toStdString();
    const bool isBlock = style == '|' || style == '>';
    const qsizetype start = isBlock ? m_text.indexOf('\n', position) + 1 : position;
    return unquoted(QByteArray::fromStdString(parsed), start, isBlock).toStdString();
}

QByteArrayList LineBreaks::takeBreaks(qsizetype &position) const
{
    QByteArrayList breaks;
    for (; position < m_text.size() && isWhite(m_text.at(position)); ++position) {
        if (m_text.at(position) == '\n')
            breaks.append(m_separators.value(position, "\n"));
    }
    return breaks;
}

/// A scalar's position is that of its anchor or tag, if it has one.
qsizetype LineBreaks::skipProperties(qsizetype position) const
{
    while (position < m_text.size() && QByteArrayView("&!#").contains(m_text.at(position))) {
        const bool isComment = m_text.at(position) == '#';
        while (position < m_text.size() && (isComment ? m_text.at(position) != '\n' : !isWhite(m_text.at(position))))
            ++position;
        takeBreaks(position);
    }
    return position;
}

QByteArray LineBreaks::quoted(qsizetype position) const
{
    const char quote = m_text.at(position++);
    const QByteArrayView escape = quote == '"' ? QByteArrayView("\\") : QByteArrayView("''");
    QByteArray value;
    QByteArray line;
    const auto endLine = [&] { value += YAML::Load(quote + std::exchange(line, {}).toStdString() + quote).Scalar(); };
    while (position < m_text.size()) {
        const qsizetype start = position;
        const QByteArrayView rest = QByteArrayView(m_text).sliced(position);
        if (quote == '"' && rest.startsWith("\\\n")) {
            endLine();
            value += takeBreaks(++position).sliced(1).join();
        } else if (rest.startsWith(escape)) {
            line += rest.left(2);
            position += 2;
        } else if (rest.front() == quote) {
            break;
        } else if (const QByteArrayList breaks = takeBreaks(position); !breaks.isEmpty()) {
            endLine();
            value += folded(breaks);
        } else {
            position = std::max(position, start + 1);
            line += rest.first(position - start);
        }
    }
    endLine();
    return value;
}

/// The text and the value differ only in their white space, so the two are walked in step.
QByteArray LineBreaks::unquoted(const QByteArray &parsed, qsizetype position, bool isBlock) const
{
    QByteArray value;
    for (qsizetype index = 0; index < parsed.size(); ++index, ++position) {
        const qsizetype start = index;
        while (index < parsed.size() && isWhite(parsed.at(index)))
            ++index;
        const bool isBetweenLines = !isBlock || (start > 0 && index < parsed.size());
        value += restoredGap(parsed.sliced(start, index - start), takeBreaks(position), isBetweenLines);
        value += parsed.mid(index, 1);
    }
    return value;
}

} // namespace Pilothouse::Yaml
