#include "ui/pages/graph/maplayout.h"

namespace Pilothouse {
namespace {

using Form = GraphLayout::Form;

constexpr qreal mapMargin = 10;
constexpr qreal captionHeight = 20;
constexpr qreal boxGap = 6;
constexpr qreal boxPadding = 4;
constexpr qreal headerHeight = 23;
constexpr qreal chipHeight = 21;
constexpr qreal chipPitch = 23;
constexpr qreal indentStep = 10;
constexpr qreal dotSize = 9;
constexpr qreal dotPitch = 12;
constexpr qreal narrowestColumn = 132;
constexpr qreal widestColumn = 230;

/// How much of a group is drawn, besides what is pinned.
enum class Detail { Chips, Dots, Header };

/// What one box holds.
struct Contents
{
    struct Line
    {
        GraphLayout::PlacedNode node;
        std::optional<ObjectId> follows = {};
        int depth = 0;
    };

    QList<Line> lines;
    QList<GraphLayout::PlacedNode> dots;
    QList<ObjectId> folded;
};

/// Where one box is, and how it is drawn.
struct Slot
{
    qsizetype group = 0;
    Detail detail = Detail::Chips;
    qsizetype lineCount = 0;
    qsizetype dotCount = 0;
    qsizetype column = 0;
    qsizetype span = 1;
    qreal top = 0;
};

qsizetype dividedUp(qsizetype count, qsizetype parts)
{
    return (count + parts - 1) / parts;
}

/// Columns of equal width, into which boxes are stacked.
class Grid
{
public:
    Grid(qreal width, qsizetype columns)
        : m_pitch((width - (2 * mapMargin) + boxGap) / static_cast<qreal>(columns))
        , m_bottoms(columns, mapMargin + captionHeight)
    {
    }

    [[nodiscard]] qsizetype columns() const { return m_bottoms.size(); }
    [[nodiscard]] qreal pitch() const { return m_pitch; }
    [[nodiscard]] qreal height() const { return std::ranges::max(m_bottoms) - boxGap + mapMargin; }
    [[nodiscard]] qreal widthOf(qsizetype span) const { return (static_cast<qreal>(span) * m_pitch) - boxGap; }

    [[nodiscard]] qsizetype dotsPerRow(qsizetype span) const
    {
        return std::max<qsizetype>(1, static_cast<qsizetype>((widthOf(span) - (3 * boxPadding)) / dotPitch));
    }

    [[nodiscard]] QRectF rectOf(const Slot &slot) const
    {
        const qreal chips = static_cast<qreal>(dividedUp(slot.lineCount, slot.span)) * chipPitch;
        const qreal dots = static_cast<qreal>(dividedUp(slot.dotCount, dotsPerRow(slot.span))) * dotPitch;
        const qreal height = headerHeight + chips + dots + (chips + dots > 0 ? boxPadding - 1 : 0);
        return {std::round(mapMargin + (static_cast<qreal>(slot.column) * m_pitch)), slot.top,
                std::round(widthOf(slot.span)), height};
    }

    /// In whichever columns have most room.
    void addAnywhere(Slot &slot, qsizetype mostRows)
    {
        const qsizetype dotRows = dividedUp(slot.dotCount, dotsPerRow(1));
        slot.span = std::clamp<qsizetype>(dividedUp(slot.lineCount + (dotRows / 2), mostRows), 1, columns());
        const auto topAt = [&](qsizetype column) { return topOf(column, slot.span); };
        slot.column = std::ranges::min(std::views::iota(qsizetype(0), columns() - slot.span + 1), {}, topAt);
        add(slot);
    }

    void add(Slot &slot)
    {
        slot.top = topOf(slot.column, slot.span);
        std::fill_n(m_bottoms.begin() + slot.column, slot.span, rectOf(slot).bottom() + boxGap);
    }

private:
    [[nodiscard]] qreal topOf(qsizetype column, qsizetype span) const
    {
        return *std::max_element(m_bottoms.cbegin() + column, m_bottoms.cbegin() + column + span);
    }

    qreal m_pitch;
    QList<qreal> m_bottoms;
};

struct Packing
{
    QList<Slot> places;
    qsizetype columns = 1;
    qreal height = std::numeric_limits<qreal>::infinity();
};

class Mapper
{
public:
    Mapper(const Outline &outline, const MapChoices &choices)
        : m_outline(outline)
        , m_choices(choices)
        , m_mostColumns(columnsOf(narrowestColumn))
    {
    }

    GraphLayout run()
    {
        const Packing packing = fitted();
        Grid grid(m_choices.room.width(), packing.columns);
        const auto rowsInView = std::max<qsizetype>(4, static_cast<qsizetype>(m_choices.room.height() / chipPitch) - 3);
        for (Slot slot : packing.places) {
            const Outline::Group &group = m_outline.groups.at(slot.group);
            if (const auto isOpen = m_choices.opened.constFind(group.title); isOpen != m_choices.opened.cend())
                slot.detail = *isOpen ? Detail::Chips : std::max(slot.detail, Detail::Dots);
            const Contents contents =
                contentsOf(group, slot.detail, m_choices.pinned + m_choices.revealed, m_choices.unfolded);
            slot.lineCount = contents.lines.size();
            slot.dotCount = contents.dots.size();
            slot.span = std::clamp(dividedUp(slot.lineCount, rowsInView), slot.span, grid.columns());
            slot.column = std::min(slot.column, grid.columns() - slot.span);
            grid.add(slot);
            place(group, contents, slot, grid);
        }
        m_layout.caption = m_outline.caption;
        m_layout.bounds = {0, 0, m_choices.room.width(), grid.height()};
        return m_layout;
    }

private:
    [[nodiscard]] qsizetype columnsOf(qreal width) const
    {
        return std::max<qsizetype>(1, static_cast<qsizetype>((m_choices.room.width() - mapMargin) / (width + boxGap)));
    }

    [[nodiscard]] Contents contentsOf(const Outline::Group &group, Detail detail, const QSet<ObjectId> &named,
                                      const QSet<ObjectId> &unfolded) const
    {
        Contents contents;
        const auto isNamed = [&named](const ObjectId &id) { return named.contains(id); };
        for (const Outline::Member &member : group.members) {
            const QList<ObjectId> &guests = member.guests;
            if (detail == Detail::Chips) {
                addLines(contents.lines, {{member.id}, member.follows, member.depth}, named, unfolded);
            } else if (isNamed(member.id) || std::ranges::any_of(guests, isNamed)) {
                addLines(contents.lines, {{member.id}}, named, unfolded);
            } else if (detail == Detail::Dots) {
                contents.dots.append({member.id, {}, Form::Dot, guests});
            } else {
                contents.folded << member.id << guests;
            }
        }
        return contents;
    }

    void addLines(QList<Contents::Line> &lines, Contents::Line line, const QSet<ObjectId> &named,
                  const QSet<ObjectId> &unfolded) const
    {
        const ObjectId id = line.node.id;
        line.node.form = Form::Chip;
        line.node.canUnfold = m_outline.guests.contains(id);
        line.node.isGuest = m_outline.hosts.contains(id);
        line.node.hubSize = m_outline.hubs.value(id);
        const qsizetype own = lines.size();
        lines.append(line);
        // A guest may have a chip though its own host has none.
        for (QList<ObjectId> pending = m_outline.guests.value(id); !pending.isEmpty();) {
            const ObjectId guest = pending.takeFirst();
            if (named.contains(guest) || (unfolded.contains(id) && m_outline.hosts.value(guest) == id)) {
                addLines(lines, {{guest}, std::nullopt, std::min(line.depth + 1, 3)}, named, unfolded);
            } else {
                lines[own].node.folded.append(guest);
                pending += m_outline.guests.value(guest);
            }
        }
    }

    [[nodiscard]] Slot slotFor(qsizetype group, Detail detail) const
    {
        const Contents contents = contentsOf(m_outline.groups.at(group), detail, m_choices.pinned, {});
        return {group, detail, contents.lines.size(), contents.dots.size()};
    }

    /// The lowest of several ways to shape the boxes.
    [[nodiscard]] Packing packed(const QList<Slot> &places, qsizetype columns) const
    {
        Packing best;
        for (const qsizetype mostRows : {24, 16, 12, 8, 5, 3}) {
            Packing packing{places, columns};
            Grid grid(m_choices.room.width(), columns);
            for (Slot &slot : packing.places)
                grid.addAnywhere(slot, mostRows);
            packing.height = grid.height();
            if (packing.height < best.height)
                best = packing;
        }
        return best;
    }

    [[nodiscard]] bool fits(const Packing &packing) const { return packing.height <= m_choices.room.height(); }

    [[nodiscard]] Packing fitted() const
    {
        QList<Slot> open;
        QList<Slot> dotted;
        for (qsizetype group = 0; group < m_outline.groups.size(); ++group) {
            open.append(slotFor(group, Detail::Chips));
            dotted.append(slotFor(group, Detail::Dots));
        }
        for (qsizetype columns = columnsOf(widestColumn); columns <= m_mostColumns; ++columns) {
            if (Packing packing = packed(open, columns); fits(packing))
                return packing;
        }
        if (fits(packed(dotted, m_mostColumns)))
            return withSomeOpen(dotted, open);
        // What is pinned comes first, so that it is in view even if the rest is not.
        QList<Slot> bare;
        for (qsizetype group = 0; group < m_outline.groups.size(); ++group)
            bare.append(slotFor(group, Detail::Header));
        if (Packing packing = packed(bare, m_mostColumns); fits(packing))
            return packing;
        std::ranges::stable_partition(bare, [](const Slot &slot) { return slot.lineCount > 0; });
        return packed(bare, m_mostColumns);
    }

    /// Opens boxes for as long as all fit: those with something pinned first, and small before large.
    [[nodiscard]] Packing withSomeOpen(QList<Slot> places, QList<Slot> open) const
    {
        std::ranges::stable_sort(open, {}, [&places](const Slot &slot) {
            return std::pair(places.at(slot.group).lineCount == 0, slot.lineCount);
        });
        Packing best = packed(places, m_mostColumns);
        for (const Slot &slot : std::as_const(open)) {
            places[slot.group] = slot;
            const Packing packing = packed(places, m_mostColumns);
            if (!fits(packing))
                break;
            best = packing;
        }
        return best;
    }

    void place(const Outline::Group &group, const Contents &contents, const Slot &slot, const Grid &grid)
    {
        GraphLayout::Box box{group.title, grid.rectOf(slot), slot.detail == Detail::Chips, {}, contents.folded};
        for (const Outline::Member &member : group.members) {
            box.members.append(member.id);
            m_layout.guests.insert(member.id, member.guests);
        }
        m_layout.boxes.append(box);

        const QPointF corner = box.rect.topLeft() + QPointF(boxPadding, headerHeight);
        const qsizetype rows = dividedUp(contents.lines.size(), slot.span);
        QHash<ObjectId, QRectF> chips;
        for (qsizetype index = 0; Contents::Line line : contents.lines) {
            const qsizetype column = index / rows;
            const qsizetype row = index++ % rows;
            const QPointF offset(std::round(static_cast<qreal>(column) * grid.pitch()),
                                 static_cast<qreal>(row) * chipPitch);
            const QSizeF size(std::round(grid.widthOf(1)) - (2 * boxPadding), chipHeight);
            line.node.box = QRectF(corner + offset, size).adjusted(line.depth * indentStep, 0, 0, 0);
            m_layout.nodes.append(line.node);
            chips.insert(line.node.id, line.node.box);
            if (const QRectF leader = chips.value(line.follows.value_or(ObjectId()));
                leader.right() == line.node.box.right() && leader.left() < line.node.box.left())
                m_layout.edges.append(
                    {{line.follows.value_or(ObjectId()), line.node.id}, elbowPath(leader, line.node.box)});
        }
        const qsizetype perRow = grid.dotsPerRow(slot.span);
        for (qsizetype index = 0; GraphLayout::PlacedNode dot : contents.dots) {
            const qsizetype row = index / perRow;
            const qsizetype column = index++ % perRow;
            const QPointF offset(3 + (static_cast<qreal>(column) * dotPitch),
                                 (static_cast<qreal>(rows) * chipPitch) + (static_cast<qreal>(row) * dotPitch));
            dot.box = {corner + offset, QSizeF(dotSize, dotSize)};
            m_layout.nodes.append(dot);
        }
    }

    static QPainterPath elbowPath(const QRectF &leader, const QRectF &follower)
    {
        QPainterPath path({leader.left() + 3.5, leader.bottom()});
        path.lineTo(leader.left() + 3.5, follower.center().y());
        path.lineTo(follower.left(), follower.center().y());
        return path;
    }

    const Outline &m_outline;
    const MapChoices &m_choices;
    const qsizetype m_mostColumns;
    GraphLayout m_layout;
};

} // namespace

GraphLayout layOutMap(const Outline &outline, const MapChoices &choices)
{
    return Mapper(outline, choices).run();
}

QSizeF roomForWhole(const Outline &outline, qsizetype pinnedCount)
{
    constexpr qreal aspect = 1.6;
    qreal length = static_cast<qreal>(pinnedCount) * chipPitch;
    for (const Outline::Group &group : outline.groups)
        length += headerHeight + boxPadding + boxGap + (static_cast<qreal>(group.members.size()) * chipPitch);
    const qreal columns = std::max(4.0, std::ceil(std::sqrt(length * aspect / widestColumn)));
    return {(columns * (widestColumn + boxGap)) + (2 * mapMargin), length + captionHeight + (2 * mapMargin)};
}

} // namespace Pilothouse
