#pragma once

#include "core/runtime/controller.h"

#include <QAbstractTableModel>

namespace Pilothouse {

/// Decisions as a table: state, name, namespace, the chosen facts, and why. It is never reset, so views keep their
/// selection and scroll position.
class RowModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    enum Column { StateColumn, NameColumn, NamespaceColumn, FirstFactColumn };

    RowModel(QStringList factColumns, const Clock &clock, QObject *parent = nullptr);

    /// Adds or replaces \a present, and removes \a gone.
    void update(const QList<Decision> &present, const QList<ObjectId> &gone);

    [[nodiscard]] const Decision &at(int row) const { return m_rows.at(row); }
    [[nodiscard]] QModelIndex indexOf(const ObjectId &id) const;
    [[nodiscard]] QList<ObjectId> ids() const { return m_positions.keys(); }

    [[nodiscard]] int rowCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex &parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex &index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void remove(const QList<ObjectId> &gone);
    [[nodiscard]] Fact cell(const Decision &row, int column) const;

    QStringList m_headings;
    const Clock &m_clock;
    QList<Decision> m_rows;
    QHash<ObjectId, int> m_positions;
};

} // namespace Pilothouse
