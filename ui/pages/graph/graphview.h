#pragma once

#include "ui/pages/graph/graphscene.h"

#include <QGraphicsView>

namespace Pilothouse {

/// Pans and zooms a GraphScene, and moves through it by mouse and keyboard.
class GraphView : public QGraphicsView
{
    Q_OBJECT

public:
    explicit GraphView(GraphScene *scene);

    void setSelected(const ObjectId &id);
    /// Call after the scene's items were replaced.
    void sceneArranged();

    void fitAll();
    void zoomIn();
    void zoomOut();
    [[nodiscard]] qreal zoom() const { return transform().m11(); }

signals:
    /// An empty id clears the selection.
    void picked(const Pilothouse::ObjectId &id);

protected:
    void drawBackground(QPainter *painter, const QRectF &rect) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void showOpeningView();
    [[nodiscard]] qreal zoomToFit(const QRectF &box) const;
    void setZoom(qreal zoom);
    void zoomBy(qreal factor);
    void step(const QPointF &direction);

    GraphScene *m_scene;
    ObjectId m_selected;
    bool m_userHasMoved = false; ///< Until then, the view frames the trouble by itself.
};

} // namespace Pilothouse
