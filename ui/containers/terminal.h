#pragma once

#include <QAbstractScrollArea>

#include <memory>

namespace Pilothouse {

class TerminalScreen;

/// A terminal: it shows what a program prints, and says what is typed. The mouse selects, and the wheel scrolls back.
class Terminal : public QAbstractScrollArea
{
    Q_OBJECT
    Q_PROPERTY(QString plainText READ plainText)

public:
    Terminal();
    ~Terminal() override;
    Q_DISABLE_COPY_MOVE(Terminal)

    void print(const QByteArray &bytes);
    /// In columns and rows.
    [[nodiscard]] QSize gridSize() const;
    [[nodiscard]] QString plainText() const;

signals:
    void typed(const QByteArray &bytes);
    void gridResized(QSize size);

protected:
    bool event(QEvent *event) override;
    bool focusNextPrevChild(bool /*next*/) override { return false; }
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void inputMethodEvent(QInputMethodEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    /// A column, and a line counted from the oldest that is kept.
    [[nodiscard]] QPoint placeAt(const QPoint &pixel) const;
    [[nodiscard]] std::pair<QPoint, QPoint> selection() const;
    void paintLine(QPainter &painter, int line) const;
    void fitScrollBar();

    std::unique_ptr<TerminalScreen> m_screen;
    QSizeF m_cell;
    QPoint m_selectionStart;
    QPoint m_selectionEnd;
};

} // namespace Pilothouse
