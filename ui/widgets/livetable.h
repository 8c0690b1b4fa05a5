#pragma once

#include <QTreeView>

namespace Pilothouse {

/// The role that every table sorts on, so that times and numbers do not sort as text.
constexpr int sortRole = Qt::UserRole;

/// A flat, sortable table whose columns fit their first rows, and whose relative times keep up with the clock.
class LiveTable : public QTreeView
{
    Q_OBJECT

public:
    LiveTable(const QString &name, const QString &accessibleName);

    void setModel(QAbstractItemModel *model) override;

signals:
    void columnsFitted();

protected:
    void paintEvent(QPaintEvent *event) override;
    /// What all columns but the last need.
    [[nodiscard]] int fittedWidth() const;

private:
    /// Only ever widens, so that live updates do not make the table twitch.
    void fitColumns();
    [[nodiscard]] int headingWidth(int column) const;

    bool m_needsFitting = false;
    QList<int> m_fittedWidths;
};

} // namespace Pilothouse
