#pragma once

#include "ui/pages/graph/graphlayout.h"

#include <QGraphicsItem>
#include <QPen>

namespace Pilothouse {

/// How an item stands to the selection or the search.
enum class Emphasis { Dimmed, Normal, Lit, Selected };

/// All that is shown of a node, besides where it is.
struct NodeLook
{
    /// Takes in a guest that is folded into it.
    void absorb(State state, const QString &guestsMark);
    [[nodiscard]] State worstState() const;

    bool operator==(const NodeLook &) const = default;

    Node node;
    Emphasis emphasis = Emphasis::Normal;
    bool isFirstCause = false;
    QString mark = {};
    bool isStateless = false;
    std::optional<State> foldedTrouble = {};
};

/// Whether no text can be read at the painter's scale. Items are then drawn as plain boxes and lines.
bool isFarAway(const QPainter &painter);

class NodeItem : public QGraphicsItem
{
public:
    // NOLINTNEXTLINE(readability-identifier-naming): qgraphicsitem_cast() looks for this name.
    static constexpr int Type = UserType + 1;

    explicit NodeItem(GraphLayout::PlacedNode place);

    [[nodiscard]] const GraphLayout::PlacedNode &place() const { return m_place; }
    [[nodiscard]] const QRectF &box() const { return m_place.box; }
    [[nodiscard]] const NodeLook &look() const { return m_look; }
    [[nodiscard]] const Node &node() const { return m_look.node; }
    [[nodiscard]] Emphasis emphasis() const { return m_look.emphasis; }
    [[nodiscard]] bool isFirstCause() const { return m_look.isFirstCause; }
    [[nodiscard]] const QString &mark() const { return m_look.mark; }
    void present(const NodeLook &look);

    [[nodiscard]] int type() const override { return Type; }

private:
    GraphLayout::PlacedNode m_place;
    NodeLook m_look;
};

/// A node of a flow.
class CardItem : public NodeItem
{
public:
    using NodeItem::NodeItem;

    /// They depend on the ids alone, so that they never change with a state.
    static QList<QSizeF> sizesFor(const QList<ObjectId> &ids);

    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    void paintFromAfar(QPainter &painter) const;
    void paintBox(QPainter &painter) const;
    void paintText(QPainter &painter) const;
    void paintTag(QPainter &painter, const QString &text, qreal top, const QColor &color) const;
};

class EdgeItem : public QGraphicsItem
{
public:
    /// Each kind of link has a line of its own.
    static QPen penFor(Link::Kind kind);

    /// \a isFine in a map, where there is little room between nodes.
    EdgeItem(GraphShape::Edge edge, const QPainterPath &path, bool isFine);

    [[nodiscard]] const GraphShape::Edge &edge() const { return m_edge; }
    /// \a trouble colours an edge along which something is held up.
    void present(Emphasis emphasis, std::optional<State> trouble);

    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    GraphShape::Edge m_edge;
    QPainterPath m_path;
    QPolygonF m_arrow;
    bool m_isFine;
    Emphasis m_emphasis = Emphasis::Normal;
    std::optional<State> m_trouble;
};

} // namespace Pilothouse
