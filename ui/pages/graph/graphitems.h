#pragma once

#include "ui/pages/graph/graphshape.h"

#include <QGraphicsItem>
#include <QPen>

namespace Pilothouse {

/// How an item stands to the selection or the search.
enum class Emphasis { Dimmed, Normal, Lit, Selected };

class NodeItem : public QGraphicsItem
{
public:
    // NOLINTNEXTLINE(readability-identifier-naming): qgraphicsitem_cast() looks for this name.
    static constexpr int Type = UserType + 1;

    /// Depends on the id alone, so that it never changes with the state.
    static QSizeF sizeFor(const ObjectId &id);

    NodeItem(ObjectId id, const QRectF &box);

    [[nodiscard]] const Node &node() const { return m_node; }
    [[nodiscard]] const QRectF &box() const { return m_box; }
    [[nodiscard]] Emphasis emphasis() const { return m_emphasis; }
    [[nodiscard]] bool isFirstCause() const { return m_isFirstCause; }
    void present(const Node &node, Emphasis emphasis, bool isFirstCause);
    [[nodiscard]] const QString &mark() const { return m_mark; }
    void setMark(const QString &mark);

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    void paintFromAfar(QPainter &painter) const;
    void paintBox(QPainter &painter) const;
    void paintText(QPainter &painter) const;
    void paintTag(QPainter &painter, const QString &text, qreal top, const QColor &color) const;

    Node m_node;
    QRectF m_box;
    Emphasis m_emphasis = Emphasis::Normal;
    bool m_isFirstCause = false;
    QString m_mark;
};

class EdgeItem : public QGraphicsItem
{
public:
    /// Each kind of link has a line of its own.
    static QPen penFor(Link::Kind kind);

    EdgeItem(GraphShape::Edge edge, const QPainterPath &path);

    [[nodiscard]] const GraphShape::Edge &edge() const { return m_edge; }
    /// \a trouble colours an edge along which something is held up.
    void present(Emphasis emphasis, std::optional<State> trouble);

    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    GraphShape::Edge m_edge;
    QPainterPath m_path;
    QPolygonF m_arrow;
    Emphasis m_emphasis = Emphasis::Normal;
    std::optional<State> m_trouble;
};

} // namespace Pilothouse
