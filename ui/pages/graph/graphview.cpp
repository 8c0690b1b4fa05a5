#include "ui/pages/graph/graphview.h"

#include "ui/pages/graph/minimap.h"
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
    , m_minimap(new Minimap(*this, *scene))
{
    setObjectName(u"graph"_s);
    setAccessibleName(tr("Dependency graph"));
    setFrameShape(QFrame::NoFrame);
    setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    setDragMode(ScrollHandDrag);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setResizeAnchor(AnchorViewCenter);
    connect(m_minimap, &Minimap::moved, this, [this] { m_userHasMoved = true; });
}

void GraphView::setSelected(const ObjectId &id)
{
    m_selected = id;
    if (const NodeItem *item = m_scene->nodeItem(id)) {
        setAccessibleDescription(id.text() + u". "_s + item->node().message);
        ensureVisible(item->box(), 12, 12);
    }
}

void GraphView::sceneArranged(bool isAnotherPicture)
{
    const GraphLayout &layout = m_scene->layout();
    m_userHasMoved = m_userHasMoved && !isAnotherPicture;
    // A flow has room all round, so that it can be dragged even when it fits. A map is a page.
    const qreal slack = layout.isMap() ? 0 : std::max({2000.0, layout.bounds.width(), layout.bounds.height()});
    setAlignment(layout.isMap() ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignCenter);
    setSceneRect(layout.bounds.adjusted(-slack, -slack, slack, slack));
    if (!m_userHasMoved)
        showOpeningView();
    else if (!layout.isMap())
        setSelected(m_selected);
    m_minimap->redraw();
}

void GraphView::sceneRecoloured()
{
    m_minimap->redraw();
}

void GraphView::fitAll()
{
    m_userHasMoved = true;
    const QRectF all = m_scene->itemsBoundingRect();
    const qreal fitOfMap = std::min(1.0, viewport()->height() / m_scene->layout().bounds.height());
    setZoom(m_scene->layout().isMap() ? fitOfMap : zoomToFit(all));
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
    else if (key == Qt::Key_F && event->modifiers() == Qt::NoModifier)
        emit focusToggled();
    else if (key == Qt::Key_Space)
        emit guestsToggled(m_selected);
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        toggleBoxOfSelection();
    else if (key == Qt::Key_Escape)
        emit picked({});
    else
        QGraphicsView::keyPressEvent(event);
}

void GraphView::toggleBoxOfSelection()
{
    const NodeItem *selected = m_scene->nodeItem(m_selected);
    for (const GraphLayout::Box &box : m_scene->layout().boxes) {
        if (selected && box.rect.contains(selected->box()))
            emit boxToggled(box.title);
    }
}

void GraphView::mousePressEvent(QMouseEvent *event)
{
    const QPointF place = mapToScene(event->pos());
    for (QGraphicsItem *item : items(event->pos())) {
        const auto *node = qgraphicsitem_cast<NodeItem *>(item);
        const auto *box = qgraphicsitem_cast<BoxItem *>(item);
        const auto *chip = dynamic_cast<const ChipItem *>(node);
        if (chip && chip->handle().contains(place))
            emit guestsToggled(node->node().id);
        else if (node)
            emit picked(ObjectId(node->node().id));
        else if (box && box->header().contains(place))
            emit boxToggled(box->box().title);
        else
            continue;
        m_userHasMoved = m_userHasMoved || m_scene->layout().isMap();
        return;
    }
    QGraphicsView::mousePressEvent(event);
}

void GraphView::mouseDoubleClickEvent(QMouseEvent *event)
{
    const NodeItem *selected = m_scene->nodeItem(m_selected);
    if (selected && selected->box().contains(mapToScene(event->pos())))
        emit guestsToggled(m_selected);
    else
        mousePressEvent(event);
}

void GraphView::mouseMoveEvent(QMouseEvent *event)
{
    m_userHasMoved = m_userHasMoved || event->buttons() != Qt::NoButton;
    QGraphicsView::mouseMoveEvent(event);
}

void GraphView::wheelEvent(QWheelEvent *event)
{
    // A touchpad scrolls, as everywhere else, and so does a wheel on a map. Otherwise, or with Ctrl, they zoom.
    m_userHasMoved = true;
    if ((m_scene->layout().isMap() || !event->pixelDelta().isNull())
        && !event->modifiers().testFlag(Qt::ControlModifier)) {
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
    emit resized();
    if (!m_userHasMoved)
        showOpeningView();
    m_minimap->refresh();
}

void GraphView::scrollContentsBy(int dx, int dy)
{
    QGraphicsView::scrollContentsBy(dx, dy);
    m_minimap->refresh();
}

/// The most that can still be read: everything, or all that is failing, or the selection's paths, or the selection.
void GraphView::showOpeningView()
{
    if (m_scene->layout().isMap()) {
        setZoom(1);
        centerOn(m_scene->layout().bounds.center().x(), 0);
        return;
    }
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
    m_minimap->refresh();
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
    for (const auto &[edge, path] : m_scene->layout().edges) {
        if (direction.x() != 0 && !m_scene->layout().isMap() && !edge.isImplied
            && (edge.from == m_selected || edge.to == m_selected))
            linked << edge.from << edge.to;
    }

    std::optional<std::tuple<bool, qreal, ObjectId>> best;
    for (const GraphLayout::PlacedNode &place : m_scene->layout().nodes) {
        const ObjectId &id = place.id;
        if (m_scene->nodeItem(id)->look().isStateless)
            continue;
        const QPointF offset = place.box.center() - origin;
        const qreal ahead = QPointF::dotProduct(offset, direction);
        const qreal aside = (offset - direction * ahead).manhattanLength();
        const std::tuple rank(!linked.contains(id), std::abs(ahead) + (3 * aside), id);
        // In a map, an indent is no step to the side.
        const qreal least =
            m_scene->layout().isMap() && direction.x() != 0 && place.form == GraphLayout::Form::Chip ? 20 : 1;
        if ((ahead > least || !current) && (!best || rank < *best))
            best = rank;
    }
    if (best)
        emit picked(std::get<ObjectId>(*best));
}

} // namespace Pilothouse
