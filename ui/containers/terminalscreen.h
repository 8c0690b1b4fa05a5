#pragma once

#include <QColor>
#include <QKeyEvent>

#include <vterm.h>

namespace Pilothouse {

/// libvterm's grid, with the lines that have scrolled off it. Nothing that is printed reaches the title or the
/// clipboard. A place is a column, and a line counted from the oldest that is kept.
class TerminalScreen
{
public:
    static constexpr qsizetype linesKept = 5000;

    struct Cell
    {
        QString text;
        int width = 1; ///< 0 for the second half of a wide character.
        QColor foreground;
        QColor background;
        bool isBold = false;
        bool isUnderlined = false;
    };

    static QColor background() { return {0x14, 0x17, 0x1c}; }

    /// \a send gets what the program is to read.
    explicit TerminalScreen(std::function<void(const QByteArray &)> send);
    ~TerminalScreen();
    Q_DISABLE_COPY_MOVE(TerminalScreen)

    void print(const QByteArray &bytes);
    /// False if that key sends nothing.
    bool press(const QKeyEvent &event);
    void type(const QString &text);
    void paste(QString text);
    void resize(QSize size);

    [[nodiscard]] QSize size() const;
    [[nodiscard]] int lineCount() const { return static_cast<int>(m_history.size()) + size().height(); }
    /// No value while it is hidden.
    [[nodiscard]] std::optional<QPoint> cursor() const;
    [[nodiscard]] QList<Cell> cellsOf(int line) const;
    [[nodiscard]] QString textBetween(QPoint first, QPoint last) const;

private:
    [[nodiscard]] Cell cellFrom(VTermScreenCell cell) const;
    void flush();

    std::function<void(const QByteArray &)> m_send;
    VTerm *m_terminal;
    VTermScreen *m_screen;
    VTermScreenCallbacks m_callbacks{};
    QList<QList<VTermScreenCell>> m_history;
    QByteArray m_unsent;
    bool m_isCursorShown = true;
};

} // namespace Pilothouse
