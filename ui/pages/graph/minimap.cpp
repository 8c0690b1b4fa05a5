#include "ui/pages/graph/minimap.h"

#include "ui/pages/graph/graphview.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>

namespace Pilothouse {

Minimap::Minimap(GraphView &view, GraphScene &scene)
    : QWidget(&view)
    , m_view(view)
    , m_scene(scene)
{
    setObjectName(u"minimap"_s);
    setAccessibleName(tr("Minimap"));
    setCursor(Qt::PointingHandCursor);
    hide();
}

void Minimap::refresh()
{
    const QRectF bounds = m_scene.layout().bounds;
    setVisible(!bounds.isEmpty() && !inView().adjusted(-4, -4, 4, 4).contains(bounds));
    resize(bounds.size().scaled(150, 130, Qt::KeepAspectRatio).expandedTo({48, 36}).toSize());
    move(m_view.rect().bottomRight() - QPoint(width() + 10, height() + 10));
    update();
}

QRectF Minimap::inView() const
{
    return m_view.mapToScene(m_view.viewport()->rect()).boundingRect();
}

QTransform Minimap::fromScene() const
{
    const QRectF bounds = m_scene.layout().bounds;
    const QRectF inner = QRectF(rect()).adjusted(3, 3, -3, -3);
    return QTransform::fromTranslate(-bounds.left(), -bounds.top())
           * QTransform::fromScale(inner.width() / bounds.width(), inner.height() / bounds.height())
           * QTransform::fromTranslate(inner.left(), inner.top());
}

void Minimap::redraw()
{
    m_picture = {};
    refresh();
}

QPixmap Minimap::pictureOfScene() const
{
    const Theme &theme = Theme::current();
    const QTransform transform = fromScene();
    QPixmap picture(size() * devicePixelRatio());
    picture.setDevicePixelRatio(devicePixelRatio());
    picture.fill(theme.surface);
    QPainter painter(&picture);
    for (const BoxItem *box : m_scene.boxItems())
        painter.fillRect(transform.mapRect(box->box().rect), theme.border);
    // What fails is drawn last, and at least two pixels high.
    for (const bool isTrouble : {false, true}) {
        for (const GraphLayout::PlacedNode &place : m_scene.layout().nodes) {
            const State state = m_scene.nodeItem(place.id)->look().worstState();
            const QRectF box = transform.mapRect(place.box);
            if (isFailing(state) == isTrouble)
                painter.fillRect(QRectF(box.topLeft(), isTrouble ? box.size().expandedTo({2, 2}) : box.size()),
                                 tinted(theme.surface, theme.colorOf(state), isTrouble ? 1 : 0.4F));
        }
    }
    return picture;
}

void Minimap::changeEvent(QEvent *event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        m_picture = {};
    QWidget::changeEvent(event);
}

void Minimap::paintEvent(QPaintEvent * /*event*/)
{
    if (m_picture.size() != size() * devicePixelRatio())
        m_picture = pictureOfScene();
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    painter.setPen(theme.muted);
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setPen(QPen(theme.accent, 2));
    painter.drawRect(fromScene().mapRect(inView()) & QRectF(rect()).adjusted(1, 1, -1, -1));
}

void Minimap::mousePressEvent(QMouseEvent *event)
{
    m_view.centerOn(fromScene().inverted().map(event->position()));
    emit moved();
}

void Minimap::mouseMoveEvent(QMouseEvent *event)
{
    mousePressEvent(event);
}

} // namespace Pilothouse
