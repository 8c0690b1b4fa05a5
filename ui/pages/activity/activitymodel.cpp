#include "ui/pages/activity/activitymodel.h"

#include "core/base/text.h"
#include "ui/table/livetable.h"
#include "ui/theme/label.h"
#include "ui/theme/stateglyph.h"

namespace Pilothouse {
namespace {

using Attempt = ActivityModel::Attempt;

/// Automatic mode tries again in a run of its own.
constexpr Duration longestRetryDelay = 1min;

State glyphOf(const Attempt &attempt)
{
    if (attempt.wasRetried)
        return State::Skipped;
    if (attempt.entry.outcome == JournalEntry::Outcome::Unknown)
        return State::Pending;
    return attempt.entry.outcome == JournalEntry::Outcome::Succeeded ? State::Ready : State::Failed;
}

/// A failure, else a write whose outcome is not known, else the first that has succeeded.
Attempt mostTellingOf(const QList<Attempt> &attempts)
{
    const QList order{State::Failed, State::Pending, State::Ready, State::Skipped};
    return std::ranges::min(attempts, {}, [&order](const Attempt &attempt) { return order.indexOf(glyphOf(attempt)); });
}

QString textOf(const QList<Attempt> &attempts, int column)
{
    const auto [entry, wasRetried] = mostTellingOf(attempts);
    const auto others = std::ranges::count(attempts, false, &Attempt::wasRetried) - 1;
    switch (column) {
    case ActivityModel::Time:
        return attempts.first().entry.time.toLocalTime().toString(u"yyyy-MM-dd HH:mm:ss");
    case ActivityModel::Outcome:
        return wasRetried ? ActivityModel::tr("retried") : outcomeName(entry.outcome);
    case ActivityModel::Write:
        return entry.verb + u' ' + entry.target
               + (others > 0 ? ActivityModel::tr(", and %1 more").arg(others) : QString());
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

} // namespace

void ActivityModel::merge(const QList<JournalEntry> &entries)
{
    // A whole journal is too much to tell of row by row.
    const bool isFirstReading = m_runs.isEmpty() && entries.size() > 1;
    if (isFirstReading)
        beginResetModel();
    for (const JournalEntry &entry : entries) {
        const auto place = m_places.constFind(entry.id);
        if (place == m_places.cend()) {
            add(entry, !isFirstReading);
        } else if (JournalEntry &known = m_runs[place->run][place->write].entry;
                   known.outcome == JournalEntry::Outcome::Unknown) {
            known = entry;
            announceChangeOf(*place);
        }
    }
    if (isFirstReading)
        endResetModel();
}

void ActivityModel::add(const JournalEntry &entry, bool announces)
{
    const QString runId = entry.run.isEmpty() ? entry.id : entry.run;
    const int run = m_runRows.value(runId, rowCount());
    const Place place{run, static_cast<int>(m_runs.value(run).size())};
    if (announces && place.write == 0)
        beginInsertRows({}, run, run);
    else if (announces)
        beginInsertRows(index(run, 0), place.write == 1 ? 0 : place.write, place.write);
    if (place.write == 0)
        m_runs.emplaceBack();
    m_runs[run].append({entry});
    m_runRows.insert(runId, run);
    m_places.insert(entry.id, place);
    if (announces) {
        endInsertRows();
        announceChangeOf(place);
    }

    const QString target = entry.server + u' ' + entry.target;
    const Place last = m_latestToTarget.value(target, place);
    m_latestToTarget.insert(target, place);
    Attempt &earlier = m_runs[last.run][last.write];
    if (earlier.entry.id != entry.id && earlier.entry.isConflict
        && entry.time < earlier.entry.time + longestRetryDelay) {
        earlier.wasRetried = true;
        if (announces)
            announceChangeOf(last);
    }
}

void ActivityModel::announceChangeOf(const Place &place)
{
    const QModelIndex run = index(place.run, 0);
    emit dataChanged(run, run.siblingAtColumn(ColumnCount - 1));
    if (const QModelIndex write = index(place.write, 0, run); write.isValid())
        emit dataChanged(write, write.siblingAtColumn(ColumnCount - 1));
}

QList<Attempt> ActivityModel::attemptsAt(const QModelIndex &index) const
{
    const QModelIndex run = index.parent();
    return run.isValid() ? QList{m_runs.at(run.row()).at(index.row())} : m_runs.at(index.row());
}

JournalEntry ActivityModel::entryAt(const QModelIndex &index) const
{
    return index.isValid() ? attemptsAt(index).last().entry : JournalEntry();
}

/// A write's id is the row of its run plus one, and a run's is zero.
QModelIndex ActivityModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, static_cast<quintptr>(parent.row()) + 1)
                                         : QModelIndex();
}

QModelIndex ActivityModel::parent(const QModelIndex &child) const
{
    return child.internalId() == 0 ? QModelIndex() : index(static_cast<int>(child.internalId() - 1), 0);
}

int ActivityModel::rowCount(const QModelIndex &parent) const
{
    if (!parent.isValid())
        return static_cast<int>(m_runs.size());
    const qsizetype writes = parent.column() == 0 && parent.internalId() == 0 ? m_runs.at(parent.row()).size() : 0;
    return writes > 1 ? static_cast<int>(writes) : 0;
}

int ActivityModel::columnCount(const QModelIndex & /*parent*/) const
{
    return ColumnCount;
}

QVariant ActivityModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const QList<Attempt> attempts = attemptsAt(index);
    switch (role) {
    case Qt::DisplayRole:
        return oneLine(textOf(attempts, index.column()));
    case sortRole:
        return index.column() == Time ? QVariant(attempts.first().entry.time) : textOf(attempts, index.column());
    case Qt::DecorationRole:
        return index.column() == Outcome ? stateIcon(glyphOf(mostTellingOf(attempts))) : QVariant();
    case Qt::ToolTipRole: {
        const JournalEntry entry = mostTellingOf(attempts).entry;
        return plainToolTip(tr("%1\nServer: %2\nFields: %3")
                                .arg(textOf(attempts, Why).trimmed(), entry.server, entry.fields.join(u", ")));
    }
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
