#include "ui/containers/terminal.h"

#include "ui/containers/terminalscreen.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

namespace Pilothouse {
namespace {

constexpr qreal terminalMargin = 6;

bool isBefore(const QPoint &first, const QPoint &second)
{
    return std::pair(first.y(), first.x()) < std::pair(second.y(), second.x());
}

} // namespace

Terminal::Terminal()
    : m_screen(std::make_unique<TerminalScreen>([this](const QByteArray &bytes) { emit typed(bytes); }))
{
    setObjectName(QStringLiteral("terminal"));
    setAccessibleName(tr("Terminal"));
    setFrameShape(QFrame::NoFrame);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_InputMethodEnabled);
    viewport()->setCursor(Qt::IBeamCursor);
    const QFontMetricsF metrics(codeFont());
    m_cell = {metrics.horizontalAdvance(u'M'), std::ceil(metrics.height()) + 1};
}

Terminal::~Terminal() = default;

void Terminal::print(const QByteArray &bytes)
{
    m_screen->print(bytes);
    fitScrollBar();
}

QSize Terminal::gridSize() const
{
    return m_screen->size();
}

QString Terminal::plainText() const
{
    return m_screen->textBetween({0, 0}, {0, m_screen->lineCount()}).trimmed();
}

bool Terminal::event(QEvent *event)
{
    // The shell has its own uses for the window's keys.
    if (event->type() != QEvent::ShortcutOverride)
        return QAbstractScrollArea::event(event);
    event->accept();
    return true;
}

void Terminal::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), TerminalScreen::background());
    painter.translate(terminalMargin, terminalMargin);
    for (int row = 0; row < gridSize().height(); ++row) {
        paintLine(painter, verticalScrollBar()->value() + row);
        painter.translate(0, m_cell.height());
    }
}

void Terminal::paintLine(QPainter &painter, int line) const
{
    const auto [first, last] = selection();
    QFont font = codeFont();
    for (int column = 0; const TerminalScreen::Cell &cell : m_screen->cellsOf(line)) {
        const QPoint place(column, line);
        const QRectF box(column++ * m_cell.width(), 0, cell.width * m_cell.width(), m_cell.height());
        const bool isSelected = !isBefore(place, first) && isBefore(place, last);
        const bool isReversed = isSelected != (m_screen->cursor() == place && hasFocus());
        painter.fillRect(box.toAlignedRect(), isReversed ? cell.foreground : cell.background);
        if (cell.text.isEmpty())
            continue;
        font.setBold(cell.isBold);
        font.setUnderline(cell.isUnderlined);
        painter.setFont(font);
        painter.setPen(isReversed ? cell.background : cell.foreground);
        painter.drawText(box, Qt::AlignVCenter | Qt::TextDontClip, cell.text);
    }
}

void Terminal::resizeEvent(QResizeEvent * /*event*/)
{
    const QSizeF room = viewport()->size().toSizeF() - QSizeF(2 * terminalMargin, 2 * terminalMargin);
    const QSize grid =
        QSize(qFloor(room.width() / m_cell.width()), qFloor(room.height() / m_cell.height())).expandedTo({8, 2});
    if (grid == gridSize())
        return;
    m_screen->resize(grid);
    fitScrollBar();
    emit gridResized(grid);
}

void Terminal::keyPressEvent(QKeyEvent *event)
{
    const auto [first, last] = selection();
    const QKeyCombination keys = event->keyCombination();
    if (keys == (Qt::CTRL | Qt::SHIFT | Qt::Key_C)) {
        QGuiApplication::clipboard()->setText(m_screen->textBetween(first, last));
        return;
    }
    if (keys == (Qt::SHIFT | Qt::Key_PageUp) || keys == (Qt::SHIFT | Qt::Key_PageDown)) {
        verticalScrollBar()->triggerAction(keys.key() == Qt::Key_PageUp ? QScrollBar::SliderPageStepSub
                                                                        : QScrollBar::SliderPageStepAdd);
        return;
    }
    if (keys == (Qt::CTRL | Qt::SHIFT | Qt::Key_V))
        m_screen->paste(QGuiApplication::clipboard()->text());
    else if (!m_screen->press(*event))
        return;
    m_selectionStart = m_selectionEnd = {};
    verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
}

void Terminal::inputMethodEvent(QInputMethodEvent *event)
{
    m_screen->type(event->commitString());
}

void Terminal::mousePressEvent(QMouseEvent *event)
{
    m_selectionStart = m_selectionEnd = placeAt(event->pos());
    viewport()->update();
}

void Terminal::mouseMoveEvent(QMouseEvent *event)
{
    m_selectionEnd = placeAt(event->pos());
    viewport()->update();
}

QPoint Terminal::placeAt(const QPoint &pixel) const
{
    const int row = std::clamp(qFloor((pixel.y() - terminalMargin) / m_cell.height()), 0, gridSize().height() - 1);
    return {std::max(qRound((pixel.x() - terminalMargin) / m_cell.width()), 0), verticalScrollBar()->value() + row};
}

std::pair<QPoint, QPoint> Terminal::selection() const
{
    return std::minmax(m_selectionStart, m_selectionEnd, isBefore);
}

void Terminal::fitScrollBar()
{
    QScrollBar *bar = verticalScrollBar();
    const bool isAtEnd = bar->value() == bar->maximum();
    bar->setRange(0, m_screen->lineCount() - gridSize().height());
    bar->setPageStep(gridSize().height());
    if (isAtEnd)
        bar->setValue(bar->maximum());
    viewport()->update();
}

} // namespace Pilothouse
