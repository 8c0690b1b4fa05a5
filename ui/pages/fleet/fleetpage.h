#pragma once

#include "ui/page/page.h"
#include "ui/pages/fleet/fleetmember.h"
#include "ui/pages/fleet/fleetmodel.h"

class QSortFilterProxyModel;
class QStackedWidget;

namespace Pilothouse {

class Banner;
class ClusterPanel;
class LiveTable;

/// Flux on each of the chosen contexts: the clusters, their releases side by side, and the causes that they share.
class FleetPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"fleet"_s;

    explicit FleetPage(Workspace &workspace);
    ~FleetPage() override;
    Q_DISABLE_COPY_MOVE(FleetPage)

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString & /*namespaceName*/) override {}
    [[nodiscard]] bool needsCluster() const override { return false; }

signals:
    void windowRequested(const QString &context);

private:
    void askForContexts();
    void refresh();
    void showTarget(const FleetModel::Target &target);
    void closePanel();

    Workspace &m_workspace;
    FleetModel::View m_view = FleetModel::View::Clusters;
    FleetModel::Target m_target;
    Banner *m_fault;
    FleetModel *m_model;
    QSortFilterProxyModel *m_sorted;
    LiveTable *m_table;
    QStackedWidget *m_content;
    QStackedWidget *m_panels;
    Throttle m_throttle{[this] { refresh(); }, 50ms, 10};
    std::unique_ptr<ClusterPanel> m_panel;
    std::map<QString, std::unique_ptr<FleetMember>> m_members;
};

} // namespace Pilothouse
