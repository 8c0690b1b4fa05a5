#include "ui/table/rowmodel.h"

#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"
#include "ui/theme/theme.h"

#include <ranges>

namespace Pilothouse {
namespace {

/// Past this, a view is quicker to look at all its rows again than to hear of each.
constexpr qsizetype mostAnnouncedSingly = 100;

std::strong_ordering compareByName(const ObjectId &left, const ObjectId &right)
{
    if (const std::strong_ordering order = compareShared(left.namespaceName, right.namespaceName); order != 0)
        return order;
    const std::strong_ordering order = left.name <=> right.name;
    return order != 0 ? order : left.type <=> right.type;
}

} // namespace

RowModel::Row::Row(const Decision &decision)
    : Node(decision)
    , facts(decision.facts)
{
}

RowModel::RowModel(QStringList factColumns, const Clock &clock, QObject *parent)
    : QAbstractTableModel(parent)
    , m_headings(QStringList{tr("State"), tr("Name"), tr("Namespace")} + std::move(factColumns)
                 + QStringList{tr("Why")})
    , m_clock(clock)
{
}

void RowModel::update(const QList<Row> &present, const QList<ObjectId> &gone)
{
    QList<Entry *> touched;
    for (const ObjectId &id : gone) {
        if (const auto found = m_entries.find(id); found != m_entries.end())
            touched.emplaceBack(&found->second)->isGone = true;
    }
    for (const Row &row : present) {
        Entry *entry = touched.emplaceBack(&m_entries[row.id]);
        entry->row = row;
        entry->isGone = false;
    }
    place(touched);
    for (const ObjectId &id : gone) {
        if (const auto found = m_entries.find(id); found != m_entries.end() && found->second.isGone)
            m_entries.erase(found);
    }
}

void RowModel::setFilter(const RowFilter &filter)
{
    m_filter = filter;
    QList<Entry *> misplaced;
    for (auto &[id, entry] : m_entries) {
        if (isWanted(entry) != (entry.position >= 0))
            misplaced.append(&entry);
    }
    place(misplaced);
}

void RowModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount() || (column == m_sortColumn && order == m_sortOrder))
        return;
    m_sortColumn = column;
    m_sortOrder = order;
    for (Entry *entry : std::as_const(m_shown)) {
        entry->sortKey = sortKeyOf(entry->row);
        entry->fate = Fate::Moves;
    }
    rearrange();
}

/// However many there are, views hear of one insertion, one rearrangement and one removal at most.
void RowModel::place(const QList<Entry *> &entries)
{
    QList<Entry *> newcomers;
    QList<int> changedInPlace;
    bool isInOrder = true;
    for (Entry *entry : entries) {
        const bool belongs = isWanted(*entry);
        const bool isShown = entry->position >= 0;
        if ((!belongs && !isShown) || entry->fate != Fate::Stays)
            continue;
        const SortKey keyBefore = std::exchange(entry->sortKey, belongs ? sortKeyOf(entry->row) : SortKey());
        if (belongs && isShown && keyBefore == entry->sortKey) {
            changedInPlace.append(entry->position);
            continue;
        }
        isInOrder = false;
        entry->fate = belongs ? Fate::Moves : Fate::Leaves;
        if (!isShown)
            newcomers.append(entry);
    }
    append(newcomers);
    if (!isInOrder || changedInPlace.size() > mostAnnouncedSingly) {
        rearrange();
        return;
    }
    for (const int position : std::as_const(changedInPlace))
        emit dataChanged(index(position, 0), index(position, columnCount() - 1));
}

void RowModel::append(const QList<Entry *> &entries)
{
    if (entries.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(entries.size()) - 1);
    for (Entry *entry : entries) {
        entry->position = rowCount();
        m_shown.append(entry);
    }
    endInsertRows();
}

/// Merges the rows that move into those that stay, and removes those that leave by way of the end.
void RowModel::rearrange()
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const QList<Entry *> before = m_shown;
    const auto stays = [](const Entry *entry) { return entry->fate == Fate::Stays; };
    const auto moves = [](const Entry *entry) { return entry->fate == Fate::Moves; };
    const auto moving = std::stable_partition(m_shown.begin(), m_shown.end(), stays);
    const auto leaving = std::partition(moving, m_shown.end(), moves);
    const auto order = std::bind_front(&RowModel::precedes, this);
    std::stable_sort(moving, leaving, order);
    std::inplace_merge(m_shown.begin(), moving, leaving, order);
    const auto leavingCount = static_cast<int>(m_shown.end() - leaving);

    for (int position = 0; Entry * entry : std::as_const(m_shown)) {
        entry->position = position++;
        entry->fate = Fate::Stays;
    }
    const QModelIndexList held = persistentIndexList();
    QModelIndexList moved;
    for (const QModelIndex &old : held)
        moved.append(index(before.at(old.row())->position, old.column()));
    changePersistentIndexList(held, moved);
    emit layoutChanged({}, VerticalSortHint);
    removeLast(leavingCount);
}

void RowModel::removeLast(int count)
{
    if (count == 0)
        return;
    beginRemoveRows({}, rowCount() - count, rowCount() - 1);
    while (count-- > 0)
        m_shown.takeLast()->position = -1;
    endRemoveRows();
}

bool RowModel::isWanted(const Entry &entry) const
{
    return !entry.isGone && m_filter.isInNamespace(entry.row) && m_filter.matches(entry.row);
}

/// Ties go by name, so that rows do not trade places when they are updated.
bool RowModel::precedes(const Entry *first, const Entry *second) const
{
    const std::strong_ordering order = first->sortKey <=> second->sortKey;
    if (order == 0)
        return compareByName(first->row.id, second->row.id) < 0;
    return m_sortOrder == Qt::AscendingOrder ? order < 0 : order > 0;
}

RowModel::SortKey RowModel::sortKeyOf(const Row &row) const
{
    const QVariant value = m_sortColumn == StateColumn ? urgency(row.state) : cell(row, m_sortColumn).value;
    switch (value.typeId()) {
    case QMetaType::UnknownType:
        return std::monostate();
    case QMetaType::QString:
        return value.toString();
    case QMetaType::QDateTime:
        return value.toDateTime().toMSecsSinceEpoch();
    default:
        return value.toLongLong();
    }
}

QModelIndex RowModel::indexOf(const ObjectId &id) const
{
    const auto found = m_entries.find(id);
    return found == m_entries.end() ? QModelIndex() : index(found->second.position, 0);
}

QList<ObjectId> RowModel::ids() const
{
    const auto keys = std::views::keys(m_entries);
    return {keys.begin(), keys.end()};
}

bool RowModel::wouldStandBelow(const Row &row, int position) const
{
    const Entry entry{row, sortKeyOf(row)};
    return !isWanted(entry) || precedes(m_shown.at(position), &entry);
}

int RowModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

int RowModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

QVariant RowModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Row &row = at(index.row());
    const bool isState = index.column() == StateColumn;
    switch (role) {
    case Qt::DisplayRole:
        return cell(row, index.column()).text(m_clock.now());
    case Qt::ToolTipRole:
        return plainToolTip(cell(row, index.column()).exactText());
    case Qt::DecorationRole:
        if (m_hasGlyphsAtNames)
            return index.column() == NameColumn && isFailing(row.state) ? stateIcon(row.state) : QVariant();
        return isState ? stateIcon(row.state) : QVariant();
    case Qt::FontRole:
        return index.column() == NameColumn ? interfaceFont(13, QFont::Medium) : QVariant();
    case Qt::ForegroundRole:
        if (cell(row, index.column()).standsOut)
            return Theme::current().accent;
        if (index.column() == NamespaceColumn || !cell(row, index.column()).note.isEmpty())
            return Theme::current().muted;
        return isState ? Theme::current().colorOf(row.state) : QVariant();
    default:
        return {};
    }
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

Fact RowModel::cell(const Row &row, int column) const
{
    switch (column) {
    case StateColumn:
        return {{}, row.stateText()};
    case NameColumn:
        return {{}, row.id.name};
    case NamespaceColumn:
        return {{}, row.id.namespaceName};
    default:
        break;
    }
    if (column == columnCount() - 1)
        return {{}, row.message};
    const auto found = std::ranges::find(row.facts, m_headings.at(column), &Fact::label);
    return found == row.facts.cend() ? Fact() : *found;
}

} // namespace Pilothouse
