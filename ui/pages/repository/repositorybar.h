#pragma once

#include <QFrame>

class QComboBox;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace Pilothouse {

class Label;
class Repository;

/// Which entry is rendered, how far that has got, and what it is compared with.
class RepositoryBar : public QFrame
{
    Q_OBJECT

public:
    explicit RepositoryBar(Repository &repository);

    void focusBase();

private:
    void refresh();
    void listEntries();
    [[nodiscard]] QString statusText() const;

    Repository &m_repository;
    Label *m_name;
    QComboBox *m_entries;
    Label *m_status;
    QProgressBar *m_progress;
    QPushButton *m_stop;
    QLineEdit *m_base;
    QPushButton *m_options;
};

} // namespace Pilothouse
