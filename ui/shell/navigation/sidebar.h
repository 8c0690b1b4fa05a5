#pragma once

#include <QListWidget>

namespace Pilothouse {

/// The list of pages, each with the number of its rows that are failing.
class Sidebar : public QListWidget
{
    Q_OBJECT

public:
    /// Holds an int once the page has loaded, and nothing before.
    static constexpr int failureCountRole = Qt::UserRole;

    Sidebar();

    void setFailureCount(int row, std::optional<int> count);

protected:
    void keyPressEvent(QKeyEvent *event) override;
};

} // namespace Pilothouse
