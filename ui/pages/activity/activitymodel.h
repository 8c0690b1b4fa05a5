#pragma once

#include "core/runtime/writing/journal.h"

#include <QAbstractTableModel>

namespace Pilothouse {

/// The journal as a table.
class ActivityModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { Time, Outcome, Write, Context, Identity, Trigger, Why, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    /// Adds new entries, and gives those that it has their outcomes.
    void merge(const QList<JournalEntry> &entries);

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QList<JournalEntry> m_entries;
    QHash<QString, int> m_rows;
};

} // namespace Pilothouse
