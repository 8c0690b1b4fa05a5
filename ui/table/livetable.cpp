#include "ui/table/livetable.h"

#include "core/base/result.h"
#include "ui/theme/theme.h"
#include "ui/widgets/keys.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QTimer>

#include <QKeyEvent>
#include <numeric>

namespace Pilothouse {
namespace {

constexpr int widestFittedColumn = 340;
constexpr int lastColumnWidth = 200;

} // namespace

LiveTable::LiveTable(const QString &name, const QString &accessibleName)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setFrameShape(QFrame::NoFrame);
    setItemDelegate(m_cells);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setSortingEnabled(true);
    setIconSize({14, 14});
    setHorizontalScrollMode(ScrollPerPixel);
    header()->setResizeContentsPrecision(0);
    header()->setDefaultSectionSize(60);

    auto *tick = new QTimer(this);
    connect(tick, &QTimer::timeout, viewport(), qOverload<>(&QWidget::update));
    tick->start(1s);
}

void LiveTable::setModel(QAbstractItemModel *model)
{
    QTreeView::setModel(model);
    setColumnWidth(model->columnCount() - 1, lastColumnWidth);
    const auto fitSoon = [this] { m_fitting.request(); };
    connect(model, &QAbstractItemModel::rowsInserted, this, fitSoon);
    connect(model, &QAbstractItemModel::dataChanged, this, fitSoon);
    connect(model, &QAbstractItemModel::layoutChanged, this, fitSoon);
    connect(model, &QAbstractItemModel::modelReset, this, [this] {
        m_fittedWidths.clear();
        m_fitting.request();
    });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, fitSoon);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, fitSoon);
    fitSoon();
}

void LiveTable::paintEvent(QPaintEvent *event)
{
    QTreeView::paintEvent(event);
    if (model()->rowCount() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme::current().muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter, tr("Nothing to show"));
}

void LiveTable::keyPressEvent(QKeyEvent *event)
{
    if (isSingleKey(*event))
        event->ignore();
    else
        QTreeView::keyPressEvent(event);
}

int LiveTable::fittedWidth() const
{
    return std::reduce(m_fittedWidths.cbegin(), m_fittedWidths.cend());
}

/// The header's own hint keeps room for a sort arrow in every column.
int LiveTable::headingWidth(int column) const
{
    const bool isSorted = header()->sortIndicatorSection() == column;
    const bool hasIcon = model()->headerData(column, Qt::Horizontal, Qt::DecorationRole).isValid();
    return header()->fontMetrics().horizontalAdvance(model()->headerData(column, Qt::Horizontal).toString())
           + (isSorted ? 34 : 18) + (hasIcon ? iconSize().width() + 8 : 0);
}

void LiveTable::fitColumns()
{
    m_fittedWidths.resize(header()->count() - 1);
    for (int column = 0; column < m_fittedWidths.size(); ++column) {
        const int wanted = std::max(sizeHintForColumn(column), headingWidth(column));
        // Compared with the last fit and not with the column, which the user may have narrowed.
        if (const int width = std::min(wanted, widestFittedColumn); width > m_fittedWidths[column]) {
            m_fittedWidths[column] = width;
            setColumnWidth(column, width);
        }
    }
    emit columnsFitted();
}

} // namespace Pilothouse
