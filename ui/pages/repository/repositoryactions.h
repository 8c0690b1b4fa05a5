#pragma once

#include <QObject>

class QMenu;

namespace Pilothouse {

class Repository;

/// The entries of a menu that open and close the window's repository. The menu owns it.
class RepositoryActions : public QObject
{
    Q_OBJECT

public:
    RepositoryActions(Repository &repository, QMenu &menu);

    void askForFolder();

signals:
    /// The user has opened one, and will want to see it.
    void opened();

private:
    void open(const QString &folder);

    Repository &m_repository;
    QWidget *m_window;
};

} // namespace Pilothouse
