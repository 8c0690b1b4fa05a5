#pragma once

#include "ui/pages/graph/graphitems.h"

namespace Pilothouse {

/// A node of a map: a chip with its name, or a dot.
class ChipItem : public NodeItem
{
public:
    using NodeItem::NodeItem;

    /// Where a click unfolds its guests, or folds them. Empty if it has none.
    [[nodiscard]] QRectF handle() const;

    [[nodiscard]] QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    [[nodiscard]] QColor dotColor() const;
    void paintDot(QPainter &painter) const;
    void paintChip(QPainter &painter) const;
    /// From the right. It gives the width that is left.
    qreal paintCounts(QPainter &painter, const QColor &quiet) const;
};

/// A group of a map, with the number of its members in each state.
class BoxItem : public QGraphicsItem
{
public:
    // NOLINTNEXTLINE(readability-identifier-naming): qgraphicsitem_cast() looks for this name.
    static constexpr int Type = UserType + 2;

    explicit BoxItem(GraphLayout::Box box);

    [[nodiscard]] const GraphLayout::Box &box() const { return m_box; }
    [[nodiscard]] QRectF header() const;
    [[nodiscard]] const QMap<State, qsizetype> &counts() const { return m_counts; }
    /// \a isLit if something lit is folded into its header.
    void present(const QMap<State, qsizetype> &counts, bool isLit);

    [[nodiscard]] int type() const override { return Type; }
    [[nodiscard]] QRectF boundingRect() const override { return m_box.rect; }
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    GraphLayout::Box m_box;
    QMap<State, qsizetype> m_counts;
    bool m_isLit = false;
};

/// The line above a map.
class CaptionItem : public QGraphicsItem
{
public:
    CaptionItem(QString text, const QRectF &bounds);

    [[nodiscard]] QRectF boundingRect() const override { return m_rect; }
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *option, QWidget *widget) override;

private:
    QString m_text;
    QRectF m_rect;
};

} // namespace Pilothouse
