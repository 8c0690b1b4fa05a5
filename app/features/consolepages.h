#pragma once

#include "ui/page/pagecatalog.h"
#include "ui/pages/repository/repository.h"
#include "ui/shell/mainwindow.h"

namespace Pilothouse {

class RepositoryActions;

/// What the command line may say of the first window.
struct WindowStart
{
    QString context = {};
    QString namespaceName = {};
    QString view = {};
    Flux::Target repository = {}; ///< With no entry, none is opened.
    QString base = {};

    [[nodiscard]] MainWindow::Place place() const;
};

/// Pilothouse's pages: the Overview, Resources, one for each feature, the window's checkout, and the journal.
class ConsolePages : public PageCatalog
{
    Q_OBJECT

public:
    static QStringList names();

    ConsolePages(Workspace &workspace, Flux::BuildOptions options, const WindowStart &start = {});

    [[nodiscard]] const Repository &repository() const { return m_repository; }

    std::vector<PageDescription> install(Session &session) override;
    std::optional<PageDescription> pageWithoutCluster() override;
    void startOn(const QString &name) override;
    void addFileActions(QMenu &menu) override;

private:
    PageDescription describeCheckout(Session *session);

    Workspace &m_workspace;
    Repository m_repository;
    RepositoryActions *m_actions = nullptr;
};

} // namespace Pilothouse
