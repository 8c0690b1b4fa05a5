#pragma once

#include <QPointer>
#include <QToolButton>

namespace Pilothouse {

/// Has a widget fill the window, and puts it back. The widget must be in a layout. Esc puts it back too.
class ZoomButton : public QToolButton
{
    Q_OBJECT

public:
    /// Floats in the upper right corner of \a target.
    explicit ZoomButton(QWidget *target);

    /// That of the widget which fills \a window or has the focus, or else the first in view. Null if there is none.
    static ZoomButton *mostWantedIn(const QWidget &window);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void setZoomed(bool isZoomed);
    void fill();
    void restore();

    QWidget *m_target;
    QPointer<QWidget> m_placeholder;
    QPointer<QWidget> m_cover;
};

} // namespace Pilothouse
