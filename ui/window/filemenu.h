#pragma once

#include <QMenu>

namespace Pilothouse {

class Repository;
class Workspace;

/// Opens, reopens and closes repositories, and quits.
class FileMenu : public QMenu
{
    Q_OBJECT

public:
    FileMenu(Repository &repository, const Workspace &workspace, QWidget *window);

    void askForRepository();

signals:
    /// The user has opened one, and will want to see it.
    void opened();

private:
    void open(const QString &folder);

    Repository &m_repository;
};

} // namespace Pilothouse
