#pragma once

#include <QWidget>

namespace Pilothouse {

class GraphScene;
class GraphView;

/// All of a graph in a corner of its view, while only a part is in view. A click or a drag goes there.
class Minimap : public QWidget
{
    Q_OBJECT

public:
    Minimap(GraphView &view, GraphScene &scene);

    /// Call it when the view or the scene has changed.
    void refresh();
    /// Likewise, once the scene has changed.
    void redraw();

signals:
    void moved();

protected:
    void changeEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    [[nodiscard]] QRectF inView() const;
    [[nodiscard]] QTransform fromScene() const;
    [[nodiscard]] QPixmap pictureOfScene() const;

    GraphView &m_view;
    GraphScene &m_scene;
    QPixmap m_picture;
};

} // namespace Pilothouse
