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

void NodeLook::absorb(State state, const QString &guestsMark)
{
    if (isFailing(state) && foldedTrouble != State::Failed)
        foldedTrouble = state;
    if (mark.isEmpty())
        mark = guestsMark;
}

State NodeLook::worstState() const
{
    return node.state == State::Failed ? node.state : foldedTrouble.value_or(node.state);
}

bool isFarAway(const QPainter &painter)
{
    return QStyleOptionGraphicsItem::levelOfDetailFromTransform(painter.worldTransform()) < 0.45;
}

NodeItem::NodeItem(GraphLayout::PlacedNode place)
    : m_place(std::move(place))
    , m_look{{m_place.id}}
{
    setZValue(2);
    setCursor(Qt::PointingHandCursor);
}

void NodeItem::present(const NodeLook &look)
{
    if (look == m_look)
        return;
    m_look = look;
    QStringList lines{look.node.id.text(), oneLine(look.node.message, 400), look.mark};
    if (m_place.hubSize > 0)
        lines.append(u"%L1 depend on it."_s.arg(m_place.hubSize));
    QStringList folded;
    for (const ObjectId &id : std::as_const(m_place.folded))
        folded.append(id.type.kind + u' ' + id.name);
    if (!folded.isEmpty())
        lines.append(u"Folded into it: %1."_s.arg(listed(folded)));
    lines.removeAll(QString());
    setToolTip(plainToolTip(lines.join(u'\n')));
    update();
}

QList<QSizeF> CardItem::sizesFor(const QList<ObjectId> &ids)
{
    QList<QSizeF> sizes;
    for (const ObjectId &id : ids) {
        const qreal name = QFontMetricsF(nameFont()).horizontalAdvance(id.name);
        const qreal caption =
            QFontMetricsF(captionFont()).horizontalAdvance(captionFor(id, stateName(State::Suspended)));
        sizes.append({std::ceil(std::min(std::max(name, caption), 220.0)) + textLeft + textRight + 2, nodeHeight});
    }
    return sizes;
}

QRectF CardItem::boundingRect() const
{
    return box().adjusted(-5, -10, 5, 11);
}

void CardItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    if (isFarAway(*painter)) {
        paintFromAfar(*painter);
        return;
    }
    const Theme &theme = Theme::current();
    const qreal radius = cornerRadiusFor(node().id);
    painter->save();
    // Solid even when dimmed, so that edges do not show through.
    painter->setPen(Qt::NoPen);
    painter->setBrush(theme.canvas);
    painter->drawRoundedRect(box(), radius, radius);
    if (emphasis() == Emphasis::Dimmed)
        painter->setOpacity(isFailing(node().state) || isFirstCause() ? dimmedTroubleOpacity : dimmedOpacity);
    paintBox(*painter);
    if (!look().isStateless)
        paintStateGlyph(*painter, {box().left() + 10, box().center().y() - 8, 16, 16}, node().state);
    paintText(*painter);
    if (isFirstCause())
        paintTag(*painter, u"first cause"_s, box().top() - 9, theme.colorOf(node().state));
    if (!mark().isEmpty())
        paintTag(*painter, mark(), box().bottom() - 4, theme.change);
    painter->restore();
}

void CardItem::paintFromAfar(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const float fullStrength = isFailing(node().state) || emphasis() == Emphasis::Lit ? 1 : 0.35F;
    const float strength = emphasis() == Emphasis::Dimmed ? fullStrength / 3 : fullStrength;
    const QColor color = tinted(theme.canvas, theme.colorOf(node().state), strength);
    painter.fillRect(box(), emphasis() == Emphasis::Selected ? theme.accent : color);
}

void CardItem::paintBox(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const QColor stateColor = theme.colorOf(node().state);
    const qreal radius = cornerRadiusFor(node().id);
    const bool failing = isFailing(node().state);

    if (emphasis() == Emphasis::Selected) {
        painter.setPen(QPen(theme.accent, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(box().adjusted(-3.5, -3.5, 3.5, 3.5), radius + 3, radius + 3);
    }
    const QColor quietBorder = tinted(theme.border, theme.muted, emphasis() == Emphasis::Lit ? 0.8F : 0.25F);
    QPen border(failing ? stateColor : quietBorder, failing ? 1.3 : 1);
    if (node().missing)
        border.setDashPattern({4, 3});
    painter.setPen(border);
    if (node().missing)
        painter.setBrush(Qt::NoBrush);
    else
        painter.setBrush(failing ? tinted(theme.surface, stateColor, 0.07F) : theme.surface);
    painter.drawRoundedRect(box(), radius, radius);
}

void CardItem::paintText(QPainter &painter) const
{
    const auto drawLine = [&](qreal top, const QString &text, const QFont &font, const QColor &color) {
        const QRectF line(box().left() + textLeft, box().top() + top, box().width() - textLeft - textRight, 17);
        painter.setFont(font);
        painter.setPen(color);
        painter.drawText(line, Qt::AlignVCenter,
                         QFontMetricsF(font).elidedText(oneLine(text), Qt::ElideMiddle, line.width()));
    };
    const Theme &theme = Theme::current();
    drawLine(5, node().id.name, nameFont(), theme.text);
    drawLine(22, look().isStateless ? node().id.type.kind : captionFor(node().id, node().stateText()), captionFont(),
             isFailing(node().state) ? theme.colorOf(node().state) : theme.muted);
}

void CardItem::paintTag(QPainter &painter, const QString &text, qreal top, const QColor &color) const
{
    painter.setFont(interfaceFont(11, QFont::DemiBold));
    const qreal width = painter.fontMetrics().horizontalAdvance(text) + 14;
    const QRectF tag(box().right() - 6 - width, top, width, 14);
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

EdgeItem::EdgeItem(GraphShape::Edge edge, const QPainterPath &path, bool isFine)
    : m_edge(std::move(edge))
    , m_path(path)
    , m_isFine(isFine)
{
    const QPointF tip = m_path.currentPosition();
    QLineF barb(tip, m_path.elementAt(m_path.elementCount() - 2));
    barb.setLength(isFine ? 4.5 : 7);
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
    // A map leaves no room between its nodes, so there a lit edge runs over them.
    const qreal quietLevel = trouble ? 1 : 0;
    setZValue(m_isFine && emphasis >= Emphasis::Lit ? 3 : quietLevel);
    setOpacity(emphasis == Emphasis::Dimmed || (m_isFine && emphasis >= Emphasis::Lit) ? dimmedOpacity : 1);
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
    if (m_isFine)
        pen.setWidthF(1.1);
    if (m_isFine && !m_trouble && m_emphasis >= Emphasis::Lit)
        pen.setColor(Theme::current().accent);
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
