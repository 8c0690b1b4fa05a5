#include "ui/table/celldelegate.h"

#include "core/base/text.h"

#include <QPainter>

namespace Pilothouse {
namespace {

/// More than any screen has room for.
constexpr qsizetype longestLine = 1000;

} // namespace

void CellDelegate::paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    const QString text = std::exchange(cell.text, {});
    const QStyle *style = cell.widget->style();
    style->drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);

    // This makes the style give the text all the room that is left, and not just what it needs.
    cell.showDecorationSelected = true;
    const QRect room = style->subElementRect(QStyle::SE_ItemViewItemText, &cell, cell.widget);
    const int margin = style->pixelMetric(QStyle::PM_FocusFrameHMargin, nullptr, cell.widget) + 1;
    const auto role = cell.state.testFlag(QStyle::State_Selected) ? QPalette::HighlightedText : QPalette::Text;
    drawLine(painter, room.adjusted(margin, 0, -margin, 0), text, cell.font, cell.palette.color(role));
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    QStyleOptionViewItem cell = option;
    initStyleOption(&cell, index);
    const QStaticText text = shaped({std::exchange(cell.text, {}), cell.font, QWIDGETSIZE_MAX});
    const QSize frame = cell.widget->style()->sizeFromContents(QStyle::CT_ItemViewItem, &cell, {}, cell.widget);
    return frame + QSize(qCeil(text.size().width()), 0);
}

void CellDelegate::drawLine(QPainter *painter, const QRect &rect, const QString &text, const QFont &font,
                            const QColor &color) const
{
    const QStaticText line = shaped({text, font, rect.width()});
    painter->save();
    painter->setFont(font);
    painter->setPen(color);
    painter->drawStaticText(rect.left(), rect.top() + ((rect.height() - qRound(line.size().height())) / 2), line);
    painter->restore();
}

QStaticText CellDelegate::shaped(const Line &line) const
{
    if (const QStaticText *known = m_shapes.object(line))
        return *known;
    QStaticText shape(oneLine(line.text, longestLine));
    shape.setTextFormat(Qt::PlainText);
    shape.prepare({}, line.font);
    if (shape.size().width() > line.room) {
        shape.setText(QFontMetrics(line.font).elidedText(shape.text(), Qt::ElideRight, line.room));
        shape.prepare({}, line.font);
    }
    m_shapes.insert(line, new QStaticText(shape));
    return shape;
}

} // namespace Pilothouse
