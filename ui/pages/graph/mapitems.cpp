#include "ui/pages/graph/mapitems.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/base/text.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace Pilothouse {
namespace {

constexpr int smallestText = 11;
constexpr qreal glyphSize = 12;
constexpr qreal handleWidth = 24;

/// Guests are nearly always named after their host, so it is their kind that tells them apart.
QString shortKindOf(const GroupKind &type)
{
    return type == Flux::helmReleaseKind ? u"release"_s : QString(type.kind).remove(u"Repository"_s);
}

/// Draws \a text so that it ends at \a right, and gives where it starts.
qreal drawLeftwards(QPainter &painter, const QRectF &line, qreal right, const QString &text)
{
    const qreal width = QFontMetricsF(painter.font()).horizontalAdvance(text);
    painter.drawText(QRectF(right - width, line.top(), width + 1, line.height()), Qt::AlignVCenter, text);
    return right - width;
}

void drawElided(QPainter &painter, const QRectF &line, const QString &text, Qt::TextElideMode mode = Qt::ElideMiddle)
{
    painter.drawText(line, Qt::AlignVCenter,
                     QFontMetricsF(painter.font()).elidedText(oneLine(text), mode, line.width()));
}

QRectF glyphAt(qreal left, const QRectF &line)
{
    return {std::round(left), std::round(line.center().y() - (glyphSize / 2)), glyphSize, glyphSize};
}

} // namespace

QRectF ChipItem::handle() const
{
    return place().canUnfold ? box().adjusted(box().width() - handleWidth, 0, 0, 0) : QRectF();
}

QRectF ChipItem::boundingRect() const
{
    return box().adjusted(-2, -2, 2, 2);
}

void ChipItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    // Thousands may be in view by then, and none has a shape that could be told.
    constexpr qreal speckHeight = 5;
    if (box().height() * painter->worldTransform().m22() < speckHeight && emphasis() < Emphasis::Lit
        && mark().isEmpty()) {
        painter->fillRect(box(), dotColor());
        return;
    }
    painter->save();
    if (place().form == GraphLayout::Form::Dot || isFarAway(*painter))
        paintDot(*painter);
    else
        paintChip(*painter);
    painter->restore();
}

QColor ChipItem::dotColor() const
{
    const State state = look().worstState();
    const float fullStrength = isFailing(state) || emphasis() >= Emphasis::Lit ? 1 : 0.5F;
    const float strength = emphasis() == Emphasis::Dimmed ? fullStrength * 0.6F : fullStrength;
    return tinted(Theme::current().surface, Theme::current().colorOf(state), strength);
}

void ChipItem::paintDot(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    painter.setBrush(dotColor());
    if (emphasis() >= Emphasis::Lit)
        painter.setPen(QPen(theme.accent, 1.5));
    else
        painter.setPen(mark().isEmpty() ? QPen(Qt::NoPen) : QPen(theme.change, 1.5));
    // A failure is told by its shape too.
    const qreal radius = look().worstState() == State::Failed ? 0 : std::min(box().height(), 9.0) / 2;
    painter.drawRoundedRect(box(), radius, radius);
}

void ChipItem::paintChip(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const Node &own = node();
    const QColor stateColor = theme.colorOf(own.state);
    const bool fails = isFailing(own.state);
    const bool isLit = emphasis() >= Emphasis::Lit;
    QColor fill = fails ? tinted(theme.surface, stateColor, 0.12F) : theme.surface;
    if (isFirstCause())
        fill = stateColor;
    else if (isLit && !fails)
        fill = theme.selection;
    QPen border(Qt::NoPen);
    if (isLit)
        border = QPen(theme.accent, emphasis() == Emphasis::Selected ? 2 : 1);
    painter.setPen(border);
    painter.setBrush(fill);
    const qreal radius = own.id.type.group == Flux::sourceGroup ? box().height() / 2 : 4;
    painter.drawRoundedRect(box().adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);

    if (emphasis() == Emphasis::Dimmed && !fails && !isFirstCause())
        painter.setOpacity(0.62);
    const QColor strong = isFirstCause() ? theme.surface : theme.text;
    const QColor quiet = isFirstCause() ? theme.surface : theme.muted;
    QRectF line = box().adjusted(5, 0, 0, 0);
    if (!mark().isEmpty())
        painter.fillRect(QRectF(box().left(), box().top() + 3, 2.5, box().height() - 6), theme.change);
    if (!look().isStateless) {
        if (isFirstCause()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme.surface);
            painter.drawRoundedRect(glyphAt(line.left(), line).adjusted(-1, -1, 1, 1), 4, 4);
        }
        paintStateGlyph(painter, glyphAt(line.left(), line), own.state);
        line.setLeft(line.left() + glyphSize + 5);
    }
    line.setRight(paintCounts(painter, quiet));
    if (place().isGuest) {
        const QString kind = shortKindOf(own.id.type);
        painter.setPen(quiet);
        drawElided(painter, line, kind, Qt::ElideRight);
        line.setLeft(line.left() + QFontMetricsF(painter.font()).horizontalAdvance(kind) + 4);
    }
    painter.setFont(interfaceFont(12, place().hubSize > 0 || isFirstCause() ? QFont::DemiBold : QFont::Normal));
    painter.setPen(strong);
    drawElided(painter, line, own.id.name);
}

qreal ChipItem::paintCounts(QPainter &painter, const QColor &quiet) const
{
    painter.setFont(interfaceFont(smallestText));
    qreal right = box().right() - 4;
    if (place().canUnfold) {
        const std::optional<State> trouble = look().foldedTrouble;
        painter.setPen(trouble && !isFirstCause() ? Theme::current().colorOf(*trouble) : quiet);
        right = drawLeftwards(painter, box(), right,
                              place().folded.isEmpty() ? u"−"_s : u"+%1"_s.arg(place().folded.size()))
                - 3;
        if (trouble) {
            right -= glyphSize;
            paintStateGlyph(painter, glyphAt(right + 1, box()), *trouble);
        }
    }
    if (place().hubSize > 0) {
        painter.setPen(isFirstCause() ? quiet : Theme::current().accent);
        right = drawLeftwards(painter, box(), right, u"→%1"_s.arg(place().hubSize)) - 3;
    }
    return right;
}

BoxItem::BoxItem(GraphLayout::Box box)
    : m_box(std::move(box))
{
    setZValue(-1);
}

QRectF BoxItem::header() const
{
    return {m_box.rect.topLeft(), QSizeF(m_box.rect.width(), 23)};
}

void BoxItem::present(const QMap<State, qsizetype> &counts, bool isLit)
{
    if (counts == m_counts && isLit == m_isLit)
        return;
    m_counts = counts;
    m_isLit = isLit;
    QStringList parts;
    for (const auto &[state, count] : counts.asKeyValueRange())
        parts.append(u"%L1 %2"_s.arg(count).arg(stateName(state)));
    setToolTip(plainToolTip(m_box.title + u'\n' + parts.join(u", ")));
    update();
}

void BoxItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    const Theme &theme = Theme::current();
    painter->setPen(m_isLit ? theme.accent : theme.border);
    painter->setBrush(theme.surface);
    painter->drawRoundedRect(m_box.rect.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    if (isFarAway(*painter))
        return;

    QRectF line = header().adjusted(18, 0, -7, 0);
    const QPointF middle(header().left() + 10, header().center().y());
    const QPolygonF arrow =
        m_box.isOpen ? QPolygonF{{-3, -1.5}, {0, 1.5}, {3, -1.5}} : QPolygonF{{-1.5, -3}, {1.5, 0}, {-1.5, 3}};
    painter->setPen(QPen(theme.muted, 1.3));
    painter->drawPolyline(arrow.translated(middle));

    painter->setFont(interfaceFont(smallestText));
    QList<State> states = m_counts.keys();
    std::ranges::sort(states, std::greater(), urgency);
    for (const State state : std::as_const(states)) {
        painter->setPen(isFailing(state) ? theme.colorOf(state) : theme.muted);
        const qreal left =
            drawLeftwards(*painter, line, line.right(), QLocale().toString(m_counts.value(state))) - glyphSize - 2;
        paintStateGlyph(*painter, glyphAt(left, line).adjusted(1, 1, -1, -1), state);
        line.setRight(left - 2);
    }
    painter->setFont(interfaceFont(smallestText, QFont::DemiBold));
    painter->setPen(theme.text);
    drawElided(*painter, line, m_box.title);
}

CaptionItem::CaptionItem(QString text, const QRectF &bounds)
    : m_text(std::move(text))
    , m_rect(bounds.left() + 12, bounds.top() + 4, bounds.width() - 24, 22)
{
    setToolTip(plainToolTip(m_text));
}

void CaptionItem::paint(QPainter *painter, const QStyleOptionGraphicsItem * /*option*/, QWidget * /*widget*/)
{
    painter->setFont(interfaceFont(smallestText));
    painter->setPen(Theme::current().muted);
    drawElided(*painter, m_rect, m_text, Qt::ElideRight);
}

} // namespace Pilothouse
