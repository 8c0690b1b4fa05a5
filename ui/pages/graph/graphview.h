#pragma once

#include "ui/pages/graph/graphscene.h"

#include <QGraphicsView>

namespace Pilothouse {

class Minimap;

/// Pans and zooms a GraphScene, and moves through it by mouse and keyboard.
class GraphView : public QGraphicsView
{
    Q_OBJECT

public:
    explicit GraphView(GraphScene *scene);

    void setSelected(const ObjectId &id);
    /// Call after the scene's items were replaced. For another picture, the user's zoom and position are dropped.
    void sceneArranged(bool isAnotherPicture);
    void sceneRecoloured();

    void fitAll();
    void zoomIn();
    void zoomOut();
    [[nodiscard]] qreal zoom() const { return transform().m11(); }

signals:
    /// An empty id clears the selection.
    void picked(const Pilothouse::ObjectId &id);
    void guestsToggled(const Pilothouse::ObjectId &id);
    void boxToggled(const QString &title);
    void focusToggled();
    void resized();

protected:
    void drawBackground(QPainter *painter, const QRectF &rect) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void showOpeningView();
    void toggleBoxOfSelection();
    [[nodiscard]] qreal zoomToFit(const QRectF &box) const;
    void setZoom(qreal zoom);
    void zoomBy(qreal factor);
    void step(const QPointF &direction);

    GraphScene *m_scene;
    Minimap *m_minimap;
    ObjectId m_selected;
    bool m_userHasMoved = false; ///< Until then, the view frames the trouble by itself.
};

} // namespace Pilothouse
