#include "ui/pages/dockercfg/chainview.h"

#include "core/base/result.h"
#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace Pilothouse {
namespace {

constexpr int margin = 16;
constexpr int rowHeight = 30;
constexpr int glyphSize = 14;
constexpr int kindWidth = 78;

} // namespace

ChainView::ChainView()
{
    setObjectName(u"chain"_s);
    setAccessibleName(tr("From the account to its pods"));
    hide();
}

void ChainView::setLinks(const QList<Link> &links)
{
    if (std::exchange(m_links, links) == links)
        return;
    QStringList lines;
    for (const Link &link : links) {
        const QString line = tr("%1: %2").arg(link.kind, link.name);
        lines.append(link.fault.isEmpty() ? line : tr("%1 (broken: %2)").arg(line, link.fault));
    }
    setAccessibleDescription(lines.join(u'\n'));
    setToolTip(plainToolTip(lines.join(u'\n')));
    setFixedHeight(static_cast<int>(links.size()) * rowHeight);
    setVisible(!links.isEmpty());
    update();
}

void ChainView::paintEvent(QPaintEvent * /*event*/)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRect row(margin, 0, width() - (2 * margin), rowHeight);
    for (const Link &link : std::as_const(m_links)) {
        const bool isBroken = !link.fault.isEmpty();
        if (isBroken) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(tinted(theme.surface, theme.bad, 0.1F));
            painter.drawRoundedRect(row.adjusted(-6, 3, 6, -3), 6, 6);
        }
        const QRectF glyph(row.left(), row.top() + ((rowHeight - glyphSize) / 2.0), glyphSize, glyphSize);
        if (row.top() > 0) {
            painter.setPen(QPen(isBroken ? theme.bad : theme.muted, 1.5, isBroken ? Qt::DotLine : Qt::SolidLine));
            const qreal x = glyph.center().x();
            painter.drawLine(QPointF(x, glyph.bottom() - rowHeight + 2), QPointF(x, glyph.top() - 2));
        }
        paintStateGlyph(painter, glyph, link.state);

        QRect room = row.adjusted(glyphSize + 8, 0, 0, 0);
        painter.setFont(interfaceFont(12));
        painter.setPen(theme.muted);
        painter.drawText(room, Qt::AlignVCenter, link.kind);
        painter.setPen(theme.bad);
        painter.drawText(room, Qt::AlignVCenter | Qt::AlignRight, link.fault);
        room.adjust(kindWidth, 0, isBroken ? -painter.fontMetrics().horizontalAdvance(link.fault) - 8 : 0, 0);
        painter.setFont(interfaceFont());
        painter.setPen(theme.text);
        painter.drawText(room, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(oneLine(link.name), Qt::ElideMiddle, room.width()));
        row.translate(0, rowHeight);
    }
}

} // namespace Pilothouse
