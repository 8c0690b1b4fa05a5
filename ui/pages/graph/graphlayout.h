#pragma once

#include "ui/pages/graph/graphshape.h"

#include <QPainterPath>

namespace Pilothouse {

/// Where everything that is drawn goes. A small graph is a flow of cards, and a large one a map of boxes.
struct GraphLayout
{
    enum class Form {
        Card,
        Chip, ///< One line.
        Dot, ///< No text.
    };

    struct PlacedNode
    {
        ObjectId id;
        QRectF box = {};
        Form form = Form::Card;
        QList<ObjectId> folded = {}; ///< The guests that it stands for.
        bool canUnfold = false;
        bool isGuest = false;
        qsizetype hubSize = 0;

        bool operator==(const PlacedNode &) const = default;
    };

    /// Its path ends at the tip of its arrow.
    struct PlacedEdge
    {
        GraphShape::Edge edge;
        QPainterPath path;

        bool operator==(const PlacedEdge &) const = default;
    };

    struct Box
    {
        QString title;
        QRectF rect;
        bool isOpen = true;
        QList<ObjectId> members = {};
        QList<ObjectId> folded = {}; ///< Those that have not even a dot.

        bool operator==(const Box &) const = default;
    };

    [[nodiscard]] bool isMap() const { return !boxes.isEmpty(); }

    bool operator==(const GraphLayout &) const = default;

    QList<PlacedNode> nodes;
    QList<PlacedEdge> edges;
    QList<Box> boxes;
    QHash<ObjectId, QList<ObjectId>> guests; ///< Of each member of a box, folded or not.
    QString caption;
    QRectF bounds;
};

/// From the side of one box to the side of another, whatever lies between.
QPainterPath directPath(const QRectF &from, const QRectF &to);

} // namespace Pilothouse
