#include "ui/pages/activity/activitymodel.h"

#include "core/base/text.h"
#include "ui/table/livetable.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"

namespace Pilothouse {
namespace {

QString textOf(const JournalEntry &entry, int column)
{
    switch (column) {
    case ActivityModel::Time:
        return entry.time.toLocalTime().toString(u"yyyy-MM-dd HH:mm:ss");
    case ActivityModel::Outcome:
        return outcomeName(entry.outcome);
    case ActivityModel::Write:
        return entry.verb + u' ' + entry.target;
    case ActivityModel::Context:
        return entry.context;
    case ActivityModel::Identity:
        return entry.identity;
    case ActivityModel::Trigger:
        return entry.trigger;
    default:
        return entry.message + u' ' + entry.reason;
    }
}

State glyphOf(JournalEntry::Outcome outcome)
{
    if (outcome == JournalEntry::Outcome::Unknown)
        return State::Pending;
    return outcome == JournalEntry::Outcome::Succeeded ? State::Ready : State::Failed;
}

} // namespace

void ActivityModel::merge(const QList<JournalEntry> &entries)
{
    QList<JournalEntry> added;
    for (const JournalEntry &entry : entries) {
        const int row = m_rows.value(entry.id, -1);
        if (row < 0) {
            added.append(entry);
        } else if (m_entries.at(row).outcome == JournalEntry::Outcome::Unknown) {
            m_entries[row] = entry;
            emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
        }
    }
    if (added.isEmpty())
        return;
    beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
    for (const JournalEntry &entry : std::as_const(added)) {
        m_rows.insert(entry.id, rowCount());
        m_entries.append(entry);
    }
    endInsertRows();
}

int ActivityModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

int ActivityModel::columnCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ActivityModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const JournalEntry &entry = m_entries.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return oneLine(textOf(entry, index.column()));
    case sortRole:
        return index.column() == Time ? QVariant(entry.time) : textOf(entry, index.column());
    case Qt::DecorationRole:
        return index.column() == Outcome ? stateIcon(glyphOf(entry.outcome)) : QVariant();
    case Qt::ToolTipRole:
        return plainToolTip(
            tr("%1\nServer: %2\nFields: %3").arg(textOf(entry, Why).trimmed(), entry.server, entry.fields.join(u", ")));
    default:
        return {};
    }
}

QVariant ActivityModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    static const QStringList headings{tr("Time"), tr("Outcome"), tr("Write"), tr("Context"),
                                      tr("As"),   tr("By"),      tr("Why")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headings.value(section) : QVariant();
}

} // namespace Pilothouse
