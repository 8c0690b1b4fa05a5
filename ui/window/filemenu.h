#pragma once

#include "core/base/result.h"

#include <QMenu>

namespace Pilothouse {

class Repository;
class Workspace;

/// Repositories, kubeconfigs of the user's choosing, and the ways out.
class FileMenu : public QMenu
{
    Q_OBJECT

public:
    FileMenu(Repository &repository, Workspace &workspace, QWidget *window);

    void askForRepository();
    void askForKubeconfig();

signals:
    /// The user has opened one, and will want to see it.
    void opened();
    void failed(const Pilothouse::Error &error);

private:
    void open(const QString &folder);
    void setKubeconfig(const QString &path, bool isAdded);

    Repository &m_repository;
    Workspace &m_workspace;
};

} // namespace Pilothouse
