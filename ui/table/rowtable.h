#pragma once

#include "ui/table/livetable.h"
#include "ui/table/rowmodel.h"

#include <QTimer>

namespace Pilothouse {

/// The sortable, filterable table of a page, in terms of ids rather than indexes.
class RowTable : public LiveTable
{
    Q_OBJECT

public:
    RowTable(const QStringList &factColumns, const Clock &clock, const QString &accessibleName);

    /// With all changes in it.
    [[nodiscard]] RowModel &rows();
    /// Like RowModel::update(), but changes that are below the last row in view may wait a moment. Every row that
    /// comes, goes or moves makes Qt lay out all the others.
    void updateSoon(const QList<RowModel::Row> &present, const QList<ObjectId> &gone);
    /// Leaves out the state and the reason. A row that is failing then has its glyph before its name.
    void showOnlyFacts(bool withNamespace);
    /// Clears the selection if the row is not in the table. Does not emit picked().
    void select(const ObjectId &id);
    void selectMany(const QList<ObjectId> &ids);
    [[nodiscard]] ObjectId idAt(const QModelIndex &index) const;

signals:
    /// By the user. The view never picks another row by itself when one goes.
    void picked(const Pilothouse::ObjectId &id);
    void pickedMany(const QList<Pilothouse::ObjectId> &ids);

protected:
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override;
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void rowsAboutToBeRemoved(const QModelIndex &parent, int start, int end) override;

private:
    [[nodiscard]] bool isOutOfSight(const QList<RowModel::Row> &present, const QList<ObjectId> &gone) const;
    void catchUp();
    void announceSelection();
    /// Where its column would be too narrow to read, the reason goes under the row; then the namespace too.
    void placeReason();
    [[nodiscard]] int reasonColumn() const { return m_rows->columnCount() - 1; }

    RowModel *m_rows;
    QHash<ObjectId, std::optional<RowModel::Row>> m_waiting; ///< No value for one that has gone.
    QTimer m_patience;
    bool m_showsOnlyFacts = false;
};

} // namespace Pilothouse
