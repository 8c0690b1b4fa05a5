#include "ui/table/rowtable.h"

#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QHeaderView>

#include <ranges>

namespace Pilothouse {

RowTable::RowTable(const QStringList &factColumns, const Clock &clock, const QString &accessibleName)
    : LiveTable(u"table"_s, accessibleName)
    , m_rows(new RowModel(factColumns, clock, this))
{
    LiveTable::setModel(m_rows);
    sortByColumn(RowModel::StateColumn, Qt::AscendingOrder);
    connect(this, &LiveTable::columnsFitted, this, &RowTable::placeReason);
}

void RowTable::showOnlyFacts(bool withNamespace)
{
    m_showsOnlyFacts = true;
    m_rows->moveGlyphsToNames();
    hideColumn(RowModel::StateColumn);
    hideColumn(reasonColumn());
    setColumnHidden(RowModel::NamespaceColumn, !withNamespace);
    sortByColumn(withNamespace ? RowModel::NamespaceColumn : RowModel::NameColumn, Qt::AscendingOrder);
}

void RowTable::select(const ObjectId &id)
{
    const QModelIndex index = m_rows->indexOf(id);
    if (!index.isValid())
        selectionModel()->clear();
    else if (!selectionModel()->isSelected(index) || selectionModel()->selectedRows().size() > 1)
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowTable::selectMany(const QList<ObjectId> &ids)
{
    QList<int> rows;
    for (const ObjectId &id : ids)
        rows.append(m_rows->indexOf(id).row());
    rows.removeAll(-1);
    std::ranges::sort(rows);
    // Qt compares every range with every other, so neighbours are joined.
    QItemSelection selection;
    for (const auto run : rows | std::views::chunk_by([](int above, int below) { return below == above + 1; }))
        selection.select(m_rows->index(run.front(), 0), m_rows->index(run.back(), reasonColumn()));
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

ObjectId RowTable::idAt(const QModelIndex &index) const
{
    return index.isValid() ? m_rows->at(index.row()).id : ObjectId();
}

void RowTable::drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    LiveTable::drawRow(painter, option, index);
    if (!isColumnHidden(reasonColumn()) || m_showsOnlyFacts)
        return;
    const int left = columnViewportPosition(RowModel::NameColumn) + 9;
    const QRect line(left, option.rect.bottom() - 23, viewport()->width() - left - 8, 18);
    QString reason = index.siblingAtColumn(reasonColumn()).data().toString();
    if (isColumnHidden(RowModel::NamespaceColumn))
        reason.prepend(idAt(index).namespaceName + u" · "_s);
    cells().drawLine(painter, line, reason, interfaceFont(12), Theme::current().muted);
}

void RowTable::resizeEvent(QResizeEvent *event)
{
    LiveTable::resizeEvent(event);
    placeReason();
}

void RowTable::placeReason()
{
    if (m_showsOnlyFacts)
        return;
    constexpr int narrowestReason = 420;
    const bool twoLines = width() - fittedWidth() < narrowestReason;
    setColumnHidden(RowModel::NamespaceColumn, width() < fittedWidth());
    if (twoLines == isColumnHidden(reasonColumn()))
        return;
    setColumnHidden(reasonColumn(), twoLines);
    setStyleProperty(this, "twoLines", twoLines);
    doItemsLayout();
}

void RowTable::keyPressEvent(QKeyEvent *event)
{
    LiveTable::keyPressEvent(event);
    announceSelection();
}

void RowTable::mousePressEvent(QMouseEvent *event)
{
    LiveTable::mousePressEvent(event);
    announceSelection();
}

void RowTable::mouseReleaseEvent(QMouseEvent *event)
{
    // A click inside a selection of several narrows it only now.
    LiveTable::mouseReleaseEvent(event);
    announceSelection();
}

void RowTable::mouseMoveEvent(QMouseEvent *event)
{
    LiveTable::mouseMoveEvent(event);
    if (state() == DragSelectingState)
        announceSelection();
}

void RowTable::rowsAboutToBeRemoved(const QModelIndex &parent, int start, int end)
{
    // Qt would select the neighbour, and so put another object under the Reconcile button.
    if (currentIndex().row() >= start && currentIndex().row() <= end)
        selectionModel()->clear();
    LiveTable::rowsAboutToBeRemoved(parent, start, end);
}

void RowTable::announceSelection()
{
    QSet<ObjectId> ids;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            ids.insert(idAt(m_rows->index(row, 0)));
    }
    if (ids.size() == 1)
        emit picked(*ids.cbegin());
    else if (!ids.isEmpty())
        emit pickedMany(ids.values());
}

} // namespace Pilothouse
