#include "ui/widgets/zoombutton.h"

#include "core/base/result.h"

#include <QApplication>
#include <QBoxLayout>
#include <QFrame>
#include <QKeyEvent>
#include <QMainWindow>

namespace Pilothouse {
namespace {

/// All of the window that goes when \a widget's context is closed.
QWidget *stageOf(QWidget *widget)
{
    while (widget->parentWidget() && !widget->parentWidget()->isWindow()
           && !qobject_cast<QMainWindow *>(widget->parentWidget()->parentWidget()))
        widget = widget->parentWidget();
    return widget;
}

} // namespace

ZoomButton::ZoomButton(QWidget *target)
    : QToolButton(target)
    , m_target(target)
{
    setObjectName(u"zoom"_s);
    setIcon(QIcon(u":/icons/zoom.svg"_s));
    setAccessibleName(tr("Fill the window"));
    setToolTip(tr("Fill the window, or go back (Z)"));
    setFocusPolicy(Qt::NoFocus);
    setCheckable(true);
    setFixedSize(24, 24);
    target->installEventFilter(this);
    connect(this, &QToolButton::toggled, this, &ZoomButton::setZoomed);
}

ZoomButton *ZoomButton::mostWantedIn(const QWidget &window)
{
    QList<ZoomButton *> buttons = window.findChildren<ZoomButton *>();
    buttons.removeIf([](const ZoomButton *button) { return !button->isVisible(); });
    std::ranges::stable_sort(buttons, std::greater(), [](const ZoomButton *button) {
        return std::pair(button->isChecked(), button->m_target->isAncestorOf(QApplication::focusWidget()));
    });
    return buttons.value(0);
}

bool ZoomButton::eventFilter(QObject *watched, QEvent *event)
{
    const auto *key = event->type() == QEvent::KeyPress ? dynamic_cast<const QKeyEvent *>(event) : nullptr;
    if (watched == m_target && (event->type() == QEvent::Resize || event->type() == QEvent::Show)) {
        move(m_target->width() - width() - 10, 4);
        raise();
    } else if (watched == m_placeholder && event->type() == QEvent::Hide && !event->spontaneous()) {
        QMetaObject::invokeMethod(this, [this] { setChecked(false); }, Qt::QueuedConnection);
    } else if (m_cover && watched == m_cover->parentWidget() && event->type() == QEvent::Resize) {
        m_cover->setGeometry(m_cover->parentWidget()->rect());
    } else if (key && key->key() == Qt::Key_Escape && isChecked()) {
        setChecked(false);
        return true;
    }
    return false;
}

void ZoomButton::setZoomed(bool isZoomed)
{
    if (isZoomed)
        fill();
    else
        restore();
    m_target->show();
    if (m_target->isVisible())
        m_target->setFocus();
}

void ZoomButton::fill()
{
    QWidget *stage = stageOf(m_target);
    m_placeholder = new QWidget;
    delete m_target->parentWidget()->layout()->replaceWidget(m_target, m_placeholder);
    m_placeholder->show();
    m_placeholder->installEventFilter(this);
    m_cover = new QFrame(stage);
    m_cover->setObjectName(u"cover"_s);
    auto *layout = new QVBoxLayout(m_cover);
    layout->setContentsMargins({});
    layout->addWidget(m_target);
    m_cover->setGeometry(stage->rect());
    m_cover->show();
    stage->installEventFilter(this);
}

void ZoomButton::restore()
{
    m_placeholder->removeEventFilter(this);
    m_cover->parentWidget()->removeEventFilter(this);
    delete m_placeholder->parentWidget()->layout()->replaceWidget(m_placeholder, m_target);
    delete m_placeholder;
    m_cover->hide();
    m_cover->deleteLater();
}

} // namespace Pilothouse
