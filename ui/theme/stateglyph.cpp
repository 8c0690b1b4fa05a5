#include "ui/theme/stateglyph.h"

#include "ui/theme/theme.h"

#include <QIconEngine>
#include <QPainter>

namespace Pilothouse {
namespace {

class StateIconEngine : public QIconEngine
{
public:
    explicit StateIconEngine(State state)
        : m_state(state)
    {
    }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode /*mode*/, QIcon::State /*state*/) override
    {
        const int side = std::min(rect.width(), rect.height());
        QRectF box(0, 0, side, side);
        box.moveCenter(QRectF(rect).center());
        paintStateGlyph(*painter, box, m_state);
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    [[nodiscard]] QIconEngine *clone() const override { return new StateIconEngine(m_state); }

private:
    State m_state;
};

} // namespace

void paintStateGlyph(QPainter &painter, const QRectF &box, State state)
{
    const QColor color = Theme::current().colorOf(state);
    const QPen mark(Theme::current().surface, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    const QPen outline(color, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
    const QRectF disc(1, 1, 14, 14);
    const QRectF ring(1.75, 1.75, 12.5, 12.5);

    // Drawn on a grid of 16 by 16.
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(box.topLeft());
    painter.scale(box.width() / 16, box.height() / 16);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    switch (state) {
    case State::Ready:
        painter.drawEllipse(disc);
        painter.setPen(mark);
        painter.drawPolyline(QPolygonF{{4.9, 8.3}, {7.1, 10.4}, {11.1, 5.9}});
        break;
    case State::Failed:
        painter.drawRoundedRect(disc, 3, 3);
        painter.setPen(mark);
        painter.drawLines(QList<QLineF>{{5.4, 5.4, 10.6, 10.6}, {10.6, 5.4, 5.4, 10.6}});
        break;
    case State::Blocked:
        painter.drawPolygon(QPolygonF{{5, 1}, {11, 1}, {15, 5}, {15, 11}, {11, 15}, {5, 15}, {1, 11}, {1, 5}});
        painter.setPen(mark);
        painter.drawLine(QLineF(4.8, 8, 11.2, 8));
        break;
    case State::Drifted:
        painter.drawPolygon(QPolygonF{{8, 0.2}, {15.8, 8}, {8, 15.8}, {0.2, 8}});
        painter.setBrush(mark.color());
        painter.drawEllipse(QPointF(8, 8), 2, 2);
        break;
    case State::Pending:
        painter.setPen(outline);
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(ring);
        painter.drawPolyline(QPolygonF{{8, 4.8}, {8, 8.2}, {10.3, 9.6}});
        break;
    case State::Suspended:
        painter.drawRoundedRect(QRectF(3.5, 2.5, 3.2, 11), 1, 1);
        painter.drawRoundedRect(QRectF(9.3, 2.5, 3.2, 11), 1, 1);
        break;
    case State::Skipped:
        painter.setPen(outline);
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(ring);
        painter.drawLine(QLineF(3.8, 12.2, 12.2, 3.8));
        break;
    }
    painter.restore();
}

QIcon stateIcon(State state)
{
    return QIcon(new StateIconEngine(state));
}

} // namespace Pilothouse
