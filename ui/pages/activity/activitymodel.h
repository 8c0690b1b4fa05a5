#pragma once

#include "core/runtime/writing/journal.h"

#include <QAbstractItemModel>

namespace Pilothouse {

/// The journal, with a row for each run. One that has made several writes has a child for each.
class ActivityModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    enum Column { Time, Outcome, Write, Context, Identity, Trigger, Why, ColumnCount };

    using QAbstractItemModel::QAbstractItemModel;

    /// Adds new entries, and gives those that it has their outcomes. They come oldest first.
    void merge(const QList<JournalEntry> &entries);
    /// Of a run with several, its last write.
    [[nodiscard]] JournalEntry entryAt(const QModelIndex &index) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex &child) const override;
    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    struct Attempt
    {
        JournalEntry entry;
        bool wasRetried = false; ///< It met a conflict, and was tried again.
    };

private:
    struct Place
    {
        int run = 0;
        int write = 0;
    };

    void add(const JournalEntry &entry, bool announces);
    void announceChangeOf(const Place &place);
    [[nodiscard]] QList<Attempt> attemptsAt(const QModelIndex &index) const;

    QList<QList<Attempt>> m_runs;
    QHash<QString, int> m_runRows;
    QHash<QString, Place> m_places; ///< By the entry's id.
    QHash<QString, Place> m_latestToTarget;
};

} // namespace Pilothouse
