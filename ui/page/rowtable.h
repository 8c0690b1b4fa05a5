#pragma once

#include "ui/page/rowfilter.h"
#include "ui/page/rowmodel.h"
#include "ui/widgets/livetable.h"

namespace Pilothouse {

/// The sortable, filterable table of a page, in terms of ids rather than indexes.
class RowTable : public LiveTable
{
    Q_OBJECT

public:
    RowTable(const QStringList &factColumns, const Clock &clock, const QString &accessibleName);

    [[nodiscard]] RowModel &rows() const { return *m_rows; }
    void setFilter(const RowFilter &filter);
    /// Clears the selection if the row is not in the table. Does not emit picked().
    void select(const ObjectId &id);
    [[nodiscard]] ObjectId idAt(const QModelIndex &index) const;

signals:
    /// By the user. The view never picks another row by itself when one goes.
    void picked(const Pilothouse::ObjectId &id);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void rowsAboutToBeRemoved(const QModelIndex &parent, int start, int end) override;

private:
    class Proxy;

    void announceSelection();

    RowModel *m_rows;
    Proxy *m_proxy;
};

} // namespace Pilothouse
