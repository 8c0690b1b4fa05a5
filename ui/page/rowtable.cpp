#include "ui/page/rowtable.h"

#include "ui/widgets/label.h"
#include "ui/widgets/theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QSortFilterProxyModel>

#include <ranges>

namespace Pilothouse {

class RowTable::Proxy : public QSortFilterProxyModel
{
public:
    explicit Proxy(RowModel *rows)
        : QSortFilterProxyModel(rows)
        , m_rows(rows)
    {
        setSourceModel(rows);
        setSortRole(Pilothouse::sortRole);
    }

    void setFilter(const RowFilter &filter)
    {
        m_filter = filter;
        invalidateRowsFilter();
    }

protected:
    /// Ties go by name, so that rows do not trade places when they are updated.
    [[nodiscard]] bool lessThan(const QModelIndex &left, const QModelIndex &right) const override
    {
        if (left.data(sortRole()) != right.data(sortRole()))
            return QSortFilterProxyModel::lessThan(left, right);
        const bool comesFirst = m_rows->at(left.row()).id < m_rows->at(right.row()).id;
        return comesFirst == (sortOrder() == Qt::AscendingOrder);
    }

    [[nodiscard]] bool filterAcceptsRow(int row, const QModelIndex & /*parent*/) const override
    {
        return m_filter.isInNamespace(m_rows->at(row)) && m_filter.matches(m_rows->at(row));
    }

private:
    RowModel *m_rows;
    RowFilter m_filter;
};

RowTable::RowTable(const QStringList &factColumns, const Clock &clock, const QString &accessibleName)
    : LiveTable(u"table"_s, accessibleName)
    , m_rows(new RowModel(factColumns, clock, this))
    , m_proxy(new Proxy(m_rows))
{
    LiveTable::setModel(m_proxy);
    sortByColumn(RowModel::StateColumn, Qt::AscendingOrder);
    connect(this, &LiveTable::columnsFitted, this, &RowTable::placeReason);
}

void RowTable::setFilter(const RowFilter &filter)
{
    m_proxy->setFilter(filter);
}

void RowTable::select(const ObjectId &id)
{
    const QModelIndex index = m_proxy->mapFromSource(m_rows->indexOf(id));
    if (!index.isValid())
        selectionModel()->clear();
    else if (!selectionModel()->isSelected(index) || selectionModel()->selectedRows().size() > 1)
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowTable::selectMany(const QList<ObjectId> &ids)
{
    QList<int> rows;
    for (const ObjectId &id : ids)
        rows.append(m_proxy->mapFromSource(m_rows->indexOf(id)).row());
    rows.removeAll(-1);
    std::ranges::sort(rows);
    // Qt compares every range with every other, so neighbours are joined.
    QItemSelection selection;
    for (const auto run : rows | std::views::chunk_by([](int above, int below) { return below == above + 1; }))
        selection.select(m_proxy->index(run.front(), 0), m_proxy->index(run.back(), reasonColumn()));
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

ObjectId RowTable::idAt(const QModelIndex &index) const
{
    return index.isValid() ? m_rows->at(m_proxy->mapToSource(index).row()).id : ObjectId();
}

void RowTable::drawRow(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const
{
    LiveTable::drawRow(painter, option, index);
    if (!isColumnHidden(reasonColumn()))
        return;
    const int left = columnViewportPosition(RowModel::NameColumn) + 9;
    const QRect line(left, option.rect.bottom() - 23, viewport()->width() - left - 8, 18);
    QString reason = index.siblingAtColumn(reasonColumn()).data().toString();
    if (isColumnHidden(RowModel::NamespaceColumn))
        reason.prepend(idAt(index).namespaceName + u" · "_s);
    painter->save();
    painter->setFont(interfaceFont(12));
    painter->setPen(Theme::current().muted);
    painter->drawText(line, Qt::AlignVCenter, painter->fontMetrics().elidedText(reason, Qt::ElideRight, line.width()));
    painter->restore();
}

void RowTable::resizeEvent(QResizeEvent *event)
{
    LiveTable::resizeEvent(event);
    placeReason();
}

void RowTable::placeReason()
{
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
            ids.insert(idAt(m_proxy->index(row, 0)));
    }
    if (ids.size() == 1)
        emit picked(*ids.cbegin());
    else if (!ids.isEmpty())
        emit pickedMany(ids.values());
}

} // namespace Pilothouse
