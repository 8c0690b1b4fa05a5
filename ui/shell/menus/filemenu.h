#pragma once

#include "core/base/result.h"

#include <QMenu>

namespace Pilothouse {

class PageCatalog;
class Workspace;

/// What the pages can open, kubeconfigs of the user's choosing, and the ways out.
class FileMenu : public QMenu
{
    Q_OBJECT

public:
    FileMenu(PageCatalog &catalog, Workspace &workspace, QWidget *window);

    void askForKubeconfig();

signals:
    void failed(const Pilothouse::Error &error);

private:
    void setKubeconfig(const QString &path, bool isAdded);

    Workspace &m_workspace;
};

} // namespace Pilothouse
