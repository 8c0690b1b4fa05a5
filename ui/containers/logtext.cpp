#include "ui/containers/logtext.h"

#include "ui/theme/theme.h"

#include <QScrollBar>

#include <ranges>

namespace Pilothouse {
namespace {

/// Neighbours lie far apart on the wheel, and none is the red of an error.
QColor colorOfPod(qsizetype number)
{
    const bool isDark = Theme::current().surface.lightness() < 128;
    return QColor::fromHsl(60 + static_cast<int>(((number * 101) + 150) % 260), 170, isDark ? 170 : 85);
}

/// The pods of a workload differ only at their ends.
QString shortPodName(const QString &name)
{
    const QStringList parts = name.split(u'-');
    return parts.size() > 2 && parts.last().size() == 5 ? parts.first(parts.size() - 2).join(u'-') + u'-' + parts.last()
                                                        : name;
}

QTextCharFormat inColor(const QColor &color)
{
    QTextCharFormat format;
    format.setForeground(color);
    return format;
}

} // namespace

LogText::LogText()
{
    setObjectName(u"log"_s);
    setAccessibleName(tr("Log"));
    setReadOnly(true);
    setFont(codeFont());
    setMaximumBlockCount(mostShown);
}

void LogText::add(const QList<LogLine> &lines)
{
    const qsizetype sourcesBefore = m_pods.size() + m_containers.size();
    m_pods.insert(lines.first().pod, m_pods.value(lines.first().pod, m_pods.size()));
    m_containers.insert(lines.first().container);
    // With a second pod or container, the earlier lines need a name too.
    const bool needsNames =
        m_pods.size() + m_containers.size() != sourcesBefore && (m_pods.size() == 2 || m_containers.size() == 2);
    m_mustStartOver = !m_buffer.add(lines) || needsNames || m_mustStartOver;
    m_unshown += lines.size();
    if (!m_isPaused)
        m_throttle.request();
}

void LogText::forget()
{
    m_buffer = {};
    m_pods.clear();
    m_containers.clear();
    startOver();
}

void LogText::setFilter(const QString &words)
{
    m_words = words.split(u' ', Qt::SkipEmptyParts);
    m_words.removeAll(u"-"_s);
    startOver();
}

void LogText::setPaused(bool isPaused)
{
    m_isPaused = isPaused;
    if (!isPaused)
        verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    catchUp();
}

void LogText::setTimesShown(bool areShown)
{
    m_showsTimes = areShown;
    startOver();
}

QByteArray LogText::asFile() const
{
    QString text;
    for (const LogLine &line : m_buffer.lines()) {
        if (matches(line))
            text += u"%1 %2/%3 %4\n"_s.arg(line.time.toString(Qt::ISODateWithMs), line.pod, line.container, line.text);
    }
    return text.toUtf8();
}

void LogText::changeEvent(QEvent *event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange && !m_buffer.lines().isEmpty())
        startOver();
}

void LogText::startOver()
{
    m_mustStartOver = true;
    const bool wasPaused = std::exchange(m_isPaused, false);
    catchUp();
    m_isPaused = wasPaused;
}

void LogText::catchUp()
{
    if (m_isPaused)
        return;
    const QList<LogLine> &all = m_buffer.lines();
    const qsizetype unshown = std::min(std::exchange(m_unshown, 0), all.size());
    QList<const LogLine *> due;
    for (const LogLine &line : all | std::views::reverse | std::views::take(m_mustStartOver ? all.size() : unshown)) {
        if (matches(line) && due.emplaceFront(&line) && due.size() == mostShown)
            break;
    }
    QScrollBar *bar = verticalScrollBar();
    const bool isAtEnd = bar->value() == bar->maximum() || m_mustStartOver;
    if (std::exchange(m_mustStartOver, false) || due.size() == mostShown)
        clear();

    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    for (const LogLine *line : std::as_const(due))
        write(cursor, *line);
    cursor.endEditBlock();
    if (isAtEnd)
        bar->setValue(bar->maximum());
}

bool LogText::matches(const LogLine &line) const
{
    return std::ranges::all_of(m_words, [&line](QStringView word) {
        const bool isUnwanted = word.startsWith(u'-');
        const auto holdsIt = [&](const QString *text) {
            return text->contains(word.sliced(isUnwanted ? 1 : 0), Qt::CaseInsensitive);
        };
        return std::ranges::any_of(std::array{&line.text, &line.pod, &line.container}, holdsIt) != isUnwanted;
    });
}

void LogText::write(QTextCursor &cursor, const LogLine &line)
{
    const Theme &theme = Theme::current();
    if (!cursor.atStart())
        cursor.insertBlock();
    if (m_showsTimes)
        cursor.insertText(line.time.toLocalTime().toString(u"HH:mm:ss.zzz "), inColor(theme.muted));
    QString source = m_pods.size() > 1 ? shortPodName(line.pod) + u' ' : QString();
    if (m_containers.size() > 1)
        source += line.container + u' ';
    if (!source.isEmpty())
        cursor.insertText(source, inColor(colorOfPod(m_pods.value(line.pod))));
    const std::array colors{theme.text, theme.warning, theme.bad};
    cursor.insertText(line.text, inColor(colors.at(std::to_underlying(line.level))));
}

} // namespace Pilothouse
