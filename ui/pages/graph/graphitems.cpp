#include "ui/pages/graph/graphitems.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QStyleOptionGraphicsItem>

namespace Pilothouse {
namespace {

constexpr qreal nodeHeight = 44;
constexpr qreal textLeft = 33;
constexpr qreal textRight = 10;
constexpr qreal dimmedOpacity = 0.5;
constexpr qreal dimmedTroubleOpacity = 0.68;

/// Then no text can be read, and thousands of items may be in view. They are drawn as plain boxes and lines.
bool isFarAway(const QPainter &painter)
{
    return QStyleOptionGraphicsItem::levelOfDetailFromTransform(painter.worldTransform()) < 0.3;
}

QFont nameFont()
{
    return interfaceFont(13, QFont::DemiBold);
}

QFont captionFont()
{
    return interfaceFont(11);
}

/// Kustomizations are most of the graph, so they give their namespace where the others give their kind.
QString captionFor(const ObjectId &id, const QString &state)
{
    if (id.type != Flux::kustomizationKind)
        return id.type.kind + u" · "_s + state;
    return id.namespaceName == u"flux-system" ? state : id.namespaceName + u" · "_s + state;
}

qreal cornerRadiusFor(const ObjectId &id)
{
    if (id.type.group == Flux::sourceGroup)
        return nodeHeight / 2;
    return id.type.group.isEmpty() ? 1 : 7;
}

} // namespace

QSizeF NodeItem::sizeFor(const ObjectId &id)
{
    const qreal name = QFontMetricsF(nameFont()).horizontalAdvance(id.name);
    const qreal caption = QFontMetricsF(captionFont()).horizontalAdvance(captionFor(id, stateName(State::Suspended)));
    return {std::ceil(std::min(std::max(name, caption), 220.0)) + textLeft + textRight + 2, nodeHeight};
}

NodeItem::NodeItem(ObjectId id, const QRectF &box)
    : m_node{std::move(id)}
    , m_box(box)
{
    setZValue(2);
    setCursor(Qt::PointingHandCursor);
}

void NodeItem::present(const Node &node, Emphasis emphasis, bool isFirstCause)
{
    if (node == m_node && emphasis == m_emphasis && isFirstCause == m_isFirstCause)
        return;
    m_node = node;
    m_emphasis = emphasis;
    m_isFirstCause = isFirstCause;
    setToolTip(plainToolTip(node.id.text() + u'\n' + oneLine(node.message, 400)));
    update();
}

void NodeItem::setMark(const QString &mark)
{
    if (std::exchange(m_mark, mark) != mark)
        update();
}

QRectF NodeItem::boundingRect() const
{
    return m_box.adjusted(-5, -10, 5, 11);
}

void NodeItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    if (isFarAway(*painter)) {
        paintFromAfar(*painter);
        return;
    }
    const Theme &theme = Theme::current();
    const qreal radius = cornerRadiusFor(m_node.id);
    painter->save();
    // Solid even when dimmed, so that edges do not show through.
    painter->setPen(Qt::NoPen);
    painter->setBrush(theme.canvas);
    painter->drawRoundedRect(m_box, radius, radius);
    if (m_emphasis == Emphasis::Dimmed)
        painter->setOpacity(isFailing(m_node.state) || m_isFirstCause ? dimmedTroubleOpacity : dimmedOpacity);
    paintBox(*painter);
    paintStateGlyph(*painter, {m_box.left() + 10, m_box.center().y() - 8, 16, 16}, m_node.state);
    paintText(*painter);
    if (m_isFirstCause)
        paintTag(*painter, u"first cause"_s, m_box.top() - 9, theme.colorOf(m_node.state));
    if (!m_mark.isEmpty())
        paintTag(*painter, m_mark, m_box.bottom() - 4, theme.change);
    painter->restore();
}

void NodeItem::paintFromAfar(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const float fullStrength = isFailing(m_node.state) || m_emphasis == Emphasis::Lit ? 1 : 0.35F;
    const float strength = m_emphasis == Emphasis::Dimmed ? fullStrength / 3 : fullStrength;
    const QColor color = tinted(theme.canvas, theme.colorOf(m_node.state), strength);
    painter.fillRect(m_box, m_emphasis == Emphasis::Selected ? theme.accent : color);
}

void NodeItem::paintBox(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const QColor stateColor = theme.colorOf(m_node.state);
    const qreal radius = cornerRadiusFor(m_node.id);
    const bool failing = isFailing(m_node.state);

    if (m_emphasis == Emphasis::Selected) {
        painter.setPen(QPen(theme.accent, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(m_box.adjusted(-3.5, -3.5, 3.5, 3.5), radius + 3, radius + 3);
    }
    const QColor quietBorder = tinted(theme.border, theme.muted, m_emphasis == Emphasis::Lit ? 0.8F : 0.25F);
    QPen border(failing ? stateColor : quietBorder, failing ? 1.3 : 1);
    if (m_node.missing)
        border.setDashPattern({4, 3});
    painter.setPen(border);
    if (m_node.missing)
        painter.setBrush(Qt::NoBrush);
    else
        painter.setBrush(failing ? tinted(theme.surface, stateColor, 0.07F) : theme.surface);
    painter.drawRoundedRect(m_box, radius, radius);
}

void NodeItem::paintText(QPainter &painter) const
{
    const auto drawLine = [&](qreal top, const QString &text, const QFont &font, const QColor &color) {
        const QRectF line(m_box.left() + textLeft, m_box.top() + top, m_box.width() - textLeft - textRight, 17);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(line, Qt::AlignVCenter,
                         QFontMetricsF(font).elidedText(oneLine(text), Qt::ElideMiddle, line.width()));
    };
    const Theme &theme = Theme::current();
    drawLine(5, m_node.id.name, nameFont(), theme.text);
    drawLine(22, captionFor(m_node.id, m_node.stateText()), captionFont(),
             isFailing(m_node.state) ? theme.colorOf(m_node.state) : theme.muted);
}

void NodeItem::paintTag(QPainter &painter, const QString &text, qreal top, const QColor &color) const
{
    painter.setFont(interfaceFont(10, QFont::DemiBold));
    const qreal width = painter.fontMetrics().horizontalAdvance(text) + 14;
    const QRectF tag(m_box.right() - 6 - width, top, width, 14);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(tag, 7, 7);
    painter.setPen(Theme::current().surface);
    painter.drawText(tag, Qt::AlignCenter, text);
}

QPen EdgeItem::penFor(Link::Kind kind)
{
    QPen pen(tinted(Theme::current().canvas, Theme::current().muted, 0.8F), 1.1, Qt::SolidLine, Qt::RoundCap);
    switch (kind) {
    case Link::Kind::DependsOn:
    case Link::Kind::Maker:
    case Link::Kind::Uses:
    case Link::Kind::Health:
        pen.setWidthF(1.5);
        break;
    case Link::Kind::Source:
        pen.setDashPattern({6, 4});
        break;
    case Link::Kind::Parent:
        pen.setDashPattern({0.4, 3.2});
        pen.setWidthF(1.4);
        break;
    case Link::Kind::Variables:
    case Link::Kind::PullSecret:
        pen.setDashPattern({6, 3, 0.4, 3});
        break;
    }
    return pen;
}

EdgeItem::EdgeItem(GraphShape::Edge edge, const QPainterPath &path)
    : m_edge(std::move(edge))
    , m_path(path)
{
    const QPointF tip = m_path.currentPosition();
    QLineF barb(tip, m_path.elementAt(m_path.elementCount() - 2));
    barb.setLength(7);
    const QPointF half = (barb.normalVector().p2() - tip) * 0.48;
    m_arrow = {tip, barb.p2() + half, barb.p2() - half};
    m_path.setElementPositionAt(m_path.elementCount() - 1, barb.x2(), barb.y2());
    setAcceptedMouseButtons(Qt::NoButton);
}

void EdgeItem::present(Emphasis emphasis, std::optional<State> trouble)
{
    setVisible(!m_edge.isImplied || trouble || emphasis >= Emphasis::Lit);
    if (emphasis == m_emphasis && trouble == m_trouble)
        return;
    m_emphasis = emphasis;
    m_trouble = trouble;
    setZValue(trouble ? 1 : 0);
    setOpacity(emphasis == Emphasis::Dimmed ? dimmedOpacity : 1);
    update();
}

QRectF EdgeItem::boundingRect() const
{
    return m_path.controlPointRect().adjusted(-10, -10, 10, 10);
}

void EdgeItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    QPen pen = penFor(m_edge.kind);
    if (m_trouble) {
        pen.setColor(Theme::current().colorOf(*m_trouble));
        pen.setWidthF(m_emphasis >= Emphasis::Lit ? 2.4 : 1.5);
    }
    if (isFarAway(*painter)) {
        painter->setRenderHint(QPainter::Antialiasing, false);
        painter->strokePath(m_path, QPen(pen.color(), 0));
        return;
    }
    painter->strokePath(m_path, pen);
    painter->setPen(Qt::NoPen);
    painter->setBrush(pen.color());
    painter->drawPolygon(m_arrow);
}

} // namespace Pilothouse
