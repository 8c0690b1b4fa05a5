#include "ui/page/rowmodel.h"

#include "ui/widgets/label.h"
#include "ui/widgets/livetable.h"
#include "ui/widgets/stateglyph.h"
#include "ui/widgets/theme.h"

namespace Pilothouse {

RowModel::RowModel(QStringList factColumns, const Clock &clock, QObject *parent)
    : QAbstractTableModel(parent)
    , m_headings(QStringList{tr("State"), tr("Name"), tr("Namespace")} + std::move(factColumns)
                 + QStringList{tr("Why")})
    , m_clock(clock)
{
}

void RowModel::update(const QList<Decision> &present, const QList<ObjectId> &gone)
{
    remove(gone);
    QList<const Decision *> added;
    for (const Decision &row : present) {
        if (const QModelIndex known = indexOf(row.id); known.isValid()) {
            m_rows[known.row()] = row;
            emit dataChanged(known, known.siblingAtColumn(columnCount() - 1));
        } else {
            added.append(&row);
        }
    }
    if (added.isEmpty())
        return;

    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
    if (m_rows.isEmpty())
        m_rows.reserve(added.size());
    for (const Decision *row : std::as_const(added)) {
        m_positions.insert(row->id, rowCount());
        m_rows.append(*row);
    }
    endInsertRows();
}

void RowModel::remove(const QList<ObjectId> &gone)
{
    QList<int> positions;
    for (const ObjectId &id : gone) {
        if (m_positions.contains(id))
            positions.append(m_positions.take(id));
    }
    if (positions.isEmpty())
        return;
    std::ranges::sort(positions, std::greater());
    for (const int position : std::as_const(positions)) {
        beginRemoveRows({}, position, position);
        m_rows.removeAt(position);
        endRemoveRows();
    }
    for (int position = positions.last(); position < m_rows.size(); ++position)
        m_positions.insert(m_rows.at(position).id, position);
}

QModelIndex RowModel::indexOf(const ObjectId &id) const
{
    return index(m_positions.value(id, -1), 0);
}

int RowModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RowModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

QVariant RowModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Decision &row = at(index.row());
    const bool isState = index.column() == StateColumn;
    switch (role) {
    case Qt::DisplayRole:
        return cell(row, index.column()).text(m_clock.now());
    case sortRole:
        return isState ? urgency(row.state) : cell(row, index.column()).value;
    case Qt::ToolTipRole:
        return plainToolTip(cell(row, index.column()).exactText());
    case Qt::DecorationRole:
        return isState ? stateIcon(row.state) : QVariant();
    case Qt::FontRole:
        return index.column() == NameColumn ? interfaceFont(13, QFont::Medium) : QVariant();
    case Qt::ForegroundRole:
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

Fact RowModel::cell(const Decision &row, int column) const
{
    switch (column) {
    case StateColumn:
        return {{}, row.stateText()};
    case NameColumn:
        return {{}, row.id.name};
    case NamespaceColumn:
        return {{}, row.id.namespaceName};
    default:
        return column == columnCount() - 1 ? Fact{{}, row.message} : row.fact(m_headings.at(column));
    }
}

} // namespace Pilothouse
