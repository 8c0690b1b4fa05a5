#pragma once

#include "ui/table/celldelegate.h"
#include "ui/widgets/throttle.h"

#include <QTreeView>

namespace Pilothouse {

/// The role to sort on, so that times and numbers do not sort as text.
constexpr int sortRole = Qt::UserRole;

/// A flat, sortable table whose columns fit the rows in view, and whose relative times keep up with the clock.
class LiveTable : public QTreeView
{
    Q_OBJECT

public:
    LiveTable(const QString &name, const QString &accessibleName);

    void setModel(QAbstractItemModel *model) override;
    [[nodiscard]] bool isFitted() const { return !m_fitting.isPending(); }

signals:
    void columnsFitted();

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    [[nodiscard]] const CellDelegate &cells() const { return *m_cells; }
    /// What all columns but the last need.
    [[nodiscard]] int fittedWidth() const;

private:
    /// Only ever widens, so that live updates do not make the table twitch.
    void fitColumns();
    [[nodiscard]] int headingWidth(int column) const;

    CellDelegate *m_cells = new CellDelegate(this);
    QList<int> m_fittedWidths;
    Throttle m_fitting{[this] { fitColumns(); }, {}, 5, std::chrono::milliseconds(400)};
};

} // namespace Pilothouse
