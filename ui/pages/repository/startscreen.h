#pragma once

#include "ui/widgets/noticescreen.h"

class QListWidget;

namespace Pilothouse {

class Repository;

/// Stands in for the graph while there is none: invites, lists the clusters to choose from, or says what went wrong.
class StartScreen : public QFrame
{
    Q_OBJECT

public:
    explicit StartScreen(Repository &repository);

    /// False if there is a graph to show instead.
    bool refresh();

signals:
    void openRequested();

private:
    [[nodiscard]] std::optional<Notice> notice() const;

    Repository &m_repository;
    NoticeScreen *m_notice;
    QWidget *m_chooser;
    QListWidget *m_entries;
};

} // namespace Pilothouse
