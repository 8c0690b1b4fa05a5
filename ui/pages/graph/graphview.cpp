#include "ui/pages/graph/graphview.h"

#include "ui/theme/theme.h"

#include <QKeyEvent>

namespace Pilothouse {
namespace {

constexpr qreal margin = 24;
constexpr qreal zoomStep = 1.2;
constexpr qreal smallestZoom = 0.005;
constexpr qreal smallestReadableZoom = 0.68;
constexpr qreal largestFittedZoom = 1.1;
constexpr qreal largestZoom = 3;

} // namespace

GraphView::GraphView(GraphScene *scene)
    : QGraphicsView(scene)
    , m_scene(scene)
{
    setObjectName(u"graph"_s);
    setAccessibleName(tr("Dependency graph"));
    setFrameShape(QFrame::NoFrame);
    setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    setDragMode(ScrollHandDrag);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setResizeAnchor(AnchorViewCenter);
}

void GraphView::setSelected(const ObjectId &id)
{
    m_selected = id;
    if (const NodeItem *item = m_scene->nodeItem(id)) {
        setAccessibleDescription(id.text() + u". "_s + item->node().message);
        ensureVisible(item->box(), 12, 12);
    }
}

void GraphView::sceneArranged()
{
    // Room all round, so that the graph can be dragged even when it fits.
    const QRectF box = m_scene->itemsBoundingRect();
    const qreal slack = std::max({2000.0, box.width(), box.height()});
    setSceneRect(box.adjusted(-slack, -slack, slack, slack));
    if (m_userHasMoved && m_scene->nodeItem(m_selected))
        setSelected(m_selected);
    else
        showOpeningView();
}

void GraphView::fitAll()
{
    m_userHasMoved = true;
    const QRectF all = m_scene->itemsBoundingRect();
    setZoom(zoomToFit(all));
    centerOn(all.center());
}

void GraphView::zoomIn()
{
    zoomBy(zoomStep);
}

void GraphView::zoomOut()
{
    zoomBy(1 / zoomStep);
}

void GraphView::drawBackground(QPainter *painter, const QRectF &rect)
{
    painter->fillRect(rect, Theme::current().canvas);
}

void GraphView::keyPressEvent(QKeyEvent *event)
{
    static const QHash<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const int key = event->key();
    if (directions.contains(key))
        step(directions.value(key));
    else if (key == Qt::Key_Plus || key == Qt::Key_Equal)
        zoomIn();
    else if (key == Qt::Key_Minus)
        zoomOut();
    else if (key == Qt::Key_0)
        fitAll();
    else if (key == Qt::Key_Escape)
        emit picked({});
    else
        QGraphicsView::keyPressEvent(event);
}

void GraphView::mousePressEvent(QMouseEvent *event)
{
    for (QGraphicsItem *item : items(event->pos())) {
        if (const auto *node = qgraphicsitem_cast<NodeItem *>(item)) {
            emit picked(ObjectId(node->node().id));
            return;
        }
    }
    QGraphicsView::mousePressEvent(event);
}

void GraphView::mouseMoveEvent(QMouseEvent *event)
{
    m_userHasMoved = m_userHasMoved || event->buttons() != Qt::NoButton;
    QGraphicsView::mouseMoveEvent(event);
}

void GraphView::wheelEvent(QWheelEvent *event)
{
    // A touchpad scrolls, as everywhere else; a wheel, or either with Ctrl, zooms.
    m_userHasMoved = true;
    if (!event->pixelDelta().isNull() && !event->modifiers().testFlag(Qt::ControlModifier)) {
        QGraphicsView::wheelEvent(event);
        return;
    }
    setTransformationAnchor(AnchorUnderMouse);
    zoomBy(std::pow(zoomStep, event->angleDelta().y() / qreal(QWheelEvent::DefaultDeltasPerStep)));
    setTransformationAnchor(AnchorViewCenter);
}

void GraphView::resizeEvent(QResizeEvent *event)
{
    QGraphicsView::resizeEvent(event);
    if (!m_userHasMoved)
        showOpeningView();
}

/// The most that can still be read: everything, or all that is failing, or the selection's paths, or the selection.
void GraphView::showOpeningView()
{
    const QList<std::function<bool(const NodeItem &)>> choices{
        [](const NodeItem &) { return true; },
        [](const NodeItem &item) { return isFailing(item.node().state); },
        [](const NodeItem &item) { return item.emphasis() >= Emphasis::Lit; },
        [](const NodeItem &item) { return item.emphasis() == Emphasis::Selected; },
    };
    QRectF box;
    for (const auto &choice : choices) {
        if (const QRectF candidate = m_scene->boxAround(choice); !candidate.isEmpty())
            box = candidate;
        if (zoomToFit(box) >= smallestReadableZoom)
            break;
    }
    setZoom(std::max(zoomToFit(box), smallestReadableZoom));
    centerOn(box.center());
}

qreal GraphView::zoomToFit(const QRectF &box) const
{
    const QSizeF needed = box.size() + QSizeF(2 * margin, 2 * margin);
    return std::min({viewport()->width() / needed.width(), viewport()->height() / needed.height(), largestFittedZoom});
}

void GraphView::setZoom(qreal zoom)
{
    const qreal bounded = std::clamp(zoom, smallestZoom, largestZoom);
    setTransform(QTransform::fromScale(bounded, bounded));
}

void GraphView::zoomBy(qreal factor)
{
    m_userHasMoved = true;
    setZoom(zoom() * factor);
}

/// Left and right follow an edge where there is one. Otherwise the nearest node in that direction is taken.
void GraphView::step(const QPointF &direction)
{
    const NodeItem *current = m_scene->nodeItem(m_selected);
    const QPointF origin = current ? current->box().center() : mapToScene(viewport()->rect().center());
    QSet<ObjectId> linked;
    for (const GraphShape::Edge &edge : m_scene->shape().edges) {
        if (direction.x() != 0 && !edge.isImplied && (edge.from == m_selected || edge.to == m_selected))
            linked << edge.from << edge.to;
    }

    std::optional<std::tuple<bool, qreal, ObjectId>> best;
    for (const ObjectId &id : m_scene->shape().nodes) {
        const QPointF offset = m_scene->nodeItem(id)->box().center() - origin;
        const qreal ahead = QPointF::dotProduct(offset, direction);
        const qreal aside = (offset - direction * ahead).manhattanLength();
        const std::tuple rank(!linked.contains(id), std::abs(ahead) + (3 * aside), id);
        if ((ahead > 1 || !current) && (!best || rank < *best))
            best = rank;
    }
    if (best)
        emit picked(std::get<ObjectId>(*best));
}

} // namespace Pilothouse
