#include "ui/containers/terminalscreen.h"

#include <QRegularExpression>

#include <array>
#include <span>

namespace Pilothouse {
namespace {

VTermKey specialKeyOf(int key)
{
    static const QHash<int, VTermKey> keys{{Qt::Key_Return, VTERM_KEY_ENTER},
                                           {Qt::Key_Enter, VTERM_KEY_ENTER},
                                           {Qt::Key_Tab, VTERM_KEY_TAB},
                                           {Qt::Key_Backtab, VTERM_KEY_TAB},
                                           {Qt::Key_Backspace, VTERM_KEY_BACKSPACE},
                                           {Qt::Key_Escape, VTERM_KEY_ESCAPE},
                                           {Qt::Key_Up, VTERM_KEY_UP},
                                           {Qt::Key_Down, VTERM_KEY_DOWN},
                                           {Qt::Key_Left, VTERM_KEY_LEFT},
                                           {Qt::Key_Right, VTERM_KEY_RIGHT},
                                           {Qt::Key_Insert, VTERM_KEY_INS},
                                           {Qt::Key_Delete, VTERM_KEY_DEL},
                                           {Qt::Key_Home, VTERM_KEY_HOME},
                                           {Qt::Key_End, VTERM_KEY_END},
                                           {Qt::Key_PageUp, VTERM_KEY_PAGEUP},
                                           {Qt::Key_PageDown, VTERM_KEY_PAGEDOWN}};
    if (key >= Qt::Key_F1 && key <= Qt::Key_F12)
        return static_cast<VTermKey>(
            VTERM_KEY_FUNCTION(key - Qt::Key_F1 + 1)); // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
    return keys.value(key, VTERM_KEY_NONE);
}

VTermModifier modifierOf(const QKeyEvent &event)
{
    if (event.modifiers().testFlag(Qt::ControlModifier))
        return VTERM_MOD_CTRL;
    if (event.modifiers().testFlag(Qt::AltModifier))
        return VTERM_MOD_ALT;
    return event.key() == Qt::Key_Backtab ? VTERM_MOD_SHIFT : VTERM_MOD_NONE;
}

VTermColor vtermColorOf(const QColor &color)
{
    VTermColor own;
    vterm_color_rgb(&own, static_cast<quint8>(color.red()), static_cast<quint8>(color.green()),
                    static_cast<quint8>(color.blue()));
    return own;
}

/// libvterm's own blue cannot be read on a dark ground.
void setPalette(VTermState *state)
{
    constexpr std::array<QRgb, 8> colors{0x4b5260, 0xf47067, 0x57c27a, 0xdfb24d,
                                         0x6cb0ff, 0xc792ea, 0x56c8d8, 0xd5dae1};
    for (int index = 0; index < 16; ++index) {
        const VTermColor color = vtermColorOf(QColor(colors.at(index % 8)).lighter(index < 8 ? 100 : 125));
        vterm_state_set_palette_color(state, index, &color);
    }
    const VTermColor text = vtermColorOf(colors.back());
    const VTermColor ground = vtermColorOf(TerminalScreen::background());
    vterm_state_set_default_colors(state, &text, &ground);
}

} // namespace

TerminalScreen::TerminalScreen(std::function<void(const QByteArray &)> send)
    : m_send(std::move(send))
    , m_terminal(vterm_new(24, 80))
    , m_screen(vterm_obtain_screen(m_terminal))
{
    const auto keepOutput = [](const char *bytes, size_t size, void *self) {
        static_cast<TerminalScreen *>(self)->m_unsent.append(bytes, static_cast<qsizetype>(size));
    };
    m_callbacks.sb_pushline = [](int count, const VTermScreenCell *cells, void *self) {
        QList<QList<VTermScreenCell>> &history = static_cast<TerminalScreen *>(self)->m_history;
        const std::span line(cells, static_cast<size_t>(count));
        history.emplaceBack(line.begin(), line.end());
        if (history.size() > linesKept)
            history.removeFirst();
        return 1;
    };
    m_callbacks.settermprop = [](VTermProp property, VTermValue *value, void *self) {
        if (property == VTERM_PROP_CURSORVISIBLE)
            static_cast<TerminalScreen *>(self)->m_isCursorShown = value->boolean != 0;
        return 1;
    };
    vterm_set_utf8(m_terminal, 1);
    vterm_output_set_callback(m_terminal, keepOutput, this);
    vterm_screen_set_callbacks(m_screen, &m_callbacks, this);
    vterm_screen_enable_altscreen(m_screen, 1);
    setPalette(vterm_obtain_state(m_terminal));
    vterm_screen_reset(m_screen, 1);
}

TerminalScreen::~TerminalScreen()
{
    vterm_free(m_terminal);
}

void TerminalScreen::print(const QByteArray &bytes)
{
    vterm_input_write(m_terminal, bytes.constData(), static_cast<size_t>(bytes.size()));
    flush();
}

bool TerminalScreen::press(const QKeyEvent &event)
{
    const VTermModifier modifier = modifierOf(event);
    if (const VTermKey special = specialKeyOf(event.key()); special != VTERM_KEY_NONE)
        vterm_keyboard_key(m_terminal, special, modifier);
    else if (modifier == VTERM_MOD_CTRL && event.key() >= Qt::Key_At && event.key() <= Qt::Key_Underscore)
        m_unsent.append(static_cast<char>(event.key() - Qt::Key_At));
    else if (!event.text().isEmpty())
        m_unsent.append(modifier == VTERM_MOD_ALT ? "\x1b" : "").append(event.text().toUtf8());
    const bool sends = !m_unsent.isEmpty();
    flush();
    return sends;
}

void TerminalScreen::type(const QString &text)
{
    m_unsent += text.toUtf8();
    flush();
}

void TerminalScreen::paste(QString text)
{
    // An escape in it could end the paste early, and have the rest run.
    static const QRegularExpression controls(QStringLiteral(R"([\x00-\x08\x0b-\x1f\x7f])"));
    vterm_keyboard_start_paste(m_terminal);
    m_unsent += text.remove(controls).replace(u'\n', u'\r').toUtf8();
    vterm_keyboard_end_paste(m_terminal);
    flush();
}

void TerminalScreen::flush()
{
    if (!m_unsent.isEmpty())
        m_send(std::exchange(m_unsent, {}));
}

void TerminalScreen::resize(QSize size)
{
    vterm_set_size(m_terminal, size.height(), size.width());
}

QSize TerminalScreen::size() const
{
    QSize size;
    vterm_get_size(m_terminal, &size.rheight(), &size.rwidth());
    return size;
}

std::optional<QPoint> TerminalScreen::cursor() const
{
    VTermPos place;
    vterm_state_get_cursorpos(vterm_obtain_state(m_terminal), &place);
    return m_isCursorShown ? std::optional(QPoint(place.col, place.row + static_cast<int>(m_history.size())))
                           : std::nullopt;
}

QList<TerminalScreen::Cell> TerminalScreen::cellsOf(int line) const
{
    QList<VTermScreenCell> raw = m_history.value(line);
    const int row = line - static_cast<int>(m_history.size());
    for (int column = 0; row >= 0 && row < size().height() && column < size().width(); ++column)
        vterm_screen_get_cell(m_screen, {row, column}, &raw.emplaceBack());
    QList<Cell> cells;
    for (const VTermScreenCell &cell : std::as_const(raw))
        cells.append(cellFrom(cell));
    return cells;
}

TerminalScreen::Cell TerminalScreen::cellFrom(VTermScreenCell cell) const
{
    const auto colorOf = [this](VTermColor color) {
        vterm_screen_convert_color_to_rgb(m_screen, &color);
        return QColor(color.rgb.red, color.rgb.green, color.rgb.blue);
    };
    if (cell.attrs.reverse != 0)
        std::swap(cell.fg, cell.bg);
    const bool isSecondHalf = cell.chars[0] == std::numeric_limits<uint32_t>::max();
    QString text;
    for (const char32_t code :
         std::span(cell.chars) | std::views::take_while([&](uint32_t any) { return any != 0 && !isSecondHalf; }))
        text += QChar::fromUcs4(code);
    return {text,
            isSecondHalf ? 0 : cell.width,
            colorOf(cell.fg),
            colorOf(cell.bg),
            cell.attrs.bold != 0,
            cell.attrs.underline != 0};
}

QString TerminalScreen::textBetween(QPoint first, QPoint last) const
{
    static const QRegularExpression trailingSpaces(QStringLiteral(R"( +\z)"));
    QStringList lines;
    for (int line = first.y(); line <= last.y(); ++line) {
        QList<Cell> cells = cellsOf(line);
        if (line == last.y())
            cells = cells.mid(0, last.x());
        QString text;
        for (const Cell &cell : cells.mid(line == first.y() ? first.x() : 0))
            text += cell.text.isEmpty() ? QString(cell.width, u' ') : cell.text;
        lines.append(text.remove(trailingSpaces));
    }
    return lines.join(u'\n');
}

} // namespace Pilothouse
