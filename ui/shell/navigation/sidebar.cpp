#include "ui/shell/navigation/sidebar.h"

#include "core/base/result.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"
#include "ui/widgets/keys.h"

#include <QKeyEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace Pilothouse {
namespace {

class CountDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const QVariant count = index.data(Sidebar::failureCountRole);
        if (!count.isValid())
            return;
        const QPointF anchor(option.rect.right() - 8, QRectF(option.rect).center().y());
        if (count.toInt() == 0) {
            paintStateGlyph(*painter, {anchor.x() - 17, anchor.y() - 6.5, 13, 13}, State::Ready);
            return;
        }
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setFont(interfaceFont(11, QFont::DemiBold));
        const qreal width = std::max(20, painter->fontMetrics().horizontalAdvance(count.toString()) + 12);
        const QRectF pill(anchor.x() - width, anchor.y() - 8.5, width, 17);
        painter->setPen(Qt::NoPen);
        painter->setBrush(Theme::current().bad);
        painter->drawRoundedRect(pill, 8.5, 8.5);
        painter->setPen(Theme::current().surface);
        painter->drawText(pill, Qt::AlignCenter, count.toString());
        painter->restore();
    }
};

} // namespace

Sidebar::Sidebar()
{
    setObjectName(u"sidebar"_s);
    setAccessibleName(tr("Pages"));
    setFixedWidth(168);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setItemDelegate(new CountDelegate(this));
}

void Sidebar::keyPressEvent(QKeyEvent *event)
{
    if (isSingleKey(*event))
        event->ignore();
    else
        QListWidget::keyPressEvent(event);
}

void Sidebar::setFailureCount(int row, std::optional<int> count)
{
    item(row)->setData(failureCountRole, count ? QVariant(*count) : QVariant());
    item(row)->setData(Qt::AccessibleDescriptionRole, count ? tr("%1 failing").arg(*count) : QString());
}

} // namespace Pilothouse
