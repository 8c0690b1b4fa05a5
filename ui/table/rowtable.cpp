#include "ui/table/rowtable.h"

#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QHeaderView>

#include <QScrollBar>
#include <ranges>

namespace Pilothouse {
namespace {

/// More than this is a list that loads, and no churn.
constexpr qsizetype mostWaitingAtOnce = 100;

} // namespace

RowTable::RowTable(const QStringList &factColumns, const Clock &clock, const QString &accessibleName)
    : LiveTable(u"table"_s, accessibleName)
    , m_rows(new RowModel(factColumns, clock, this))
{
    LiveTable::setModel(m_rows);
    sortByColumn(RowModel::StateColumn, Qt::AscendingOrder);
    connect(this, &LiveTable::columnsFitted, this, &RowTable::placeReason);

    m_patience.setSingleShot(true);
    m_patience.setInterval(250ms);
    connect(&m_patience, &QTimer::timeout, this, &RowTable::catchUp);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &RowTable::catchUp);
    connect(header(), &QHeaderView::sortIndicatorChanged, this, &RowTable::catchUp);
}

RowModel &RowTable::rows()
{
    catchUp();
    return *m_rows;
}

void RowTable::updateSoon(const QList<RowModel::Row> &present, const QList<ObjectId> &gone)
{
    if (!isOutOfSight(present, gone)) {
        rows().update(present, gone);
        return;
    }
    for (const ObjectId &id : gone)
        m_waiting.insert(id, std::nullopt);
    for (const RowModel::Row &row : present)
        m_waiting.insert(row.id, row);
    if (!m_patience.isActive())
        m_patience.start();
}

bool RowTable::isOutOfSight(const QList<RowModel::Row> &present, const QList<ObjectId> &gone) const
{
    const int last = indexAt({0, viewport()->height()}).row();
    const auto isNowHidden = [&](const ObjectId &id) {
        const QModelIndex index = m_rows->indexOf(id);
        return !index.isValid() || (index.row() > last && !selectionModel()->isSelected(index));
    };
    const auto staysHidden = [&](const RowModel::Row &row) {
        return isNowHidden(row.id) && m_rows->wouldStandBelow(row, last);
    };
    return last >= 0 && present.size() + gone.size() <= mostWaitingAtOnce && std::ranges::all_of(gone, isNowHidden)
           && std::ranges::all_of(present, staysHidden);
}

void RowTable::catchUp()
{
    m_patience.stop();
    if (m_waiting.isEmpty())
        return;
    QList<RowModel::Row> present;
    QList<ObjectId> gone;
    for (const auto &[id, row] : std::exchange(m_waiting, {}).asKeyValueRange()) {
        if (row)
            present.append(*row);
        else
            gone.append(id);
    }
    m_rows->update(present, gone);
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
    // Selecting a row scrolls to where it stands.
    if (const QModelIndex held = m_rows->indexOf(id);
        m_waiting.contains(id) || (held.isValid() && held != currentIndex().siblingAtColumn(0)))
        catchUp();
    const QModelIndex index = m_rows->indexOf(id);
    if (!index.isValid())
        selectionModel()->clear();
    else if (!selectionModel()->isSelected(index) || selectionModel()->selectedRows().size() > 1)
        selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowTable::selectMany(const QList<ObjectId> &ids)
{
    catchUp();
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
    catchUp();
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
    catchUp();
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
