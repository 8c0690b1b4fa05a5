#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

class ApplyPanel;
class GraphPane;
class Repository;

/// The usual table and panel, with the dependency graph in front, and the way to apply from here.
class KustomizationsPage : public ControllerPage
{
    Q_OBJECT

public:
    KustomizationsPage(Session &session, Reconciler &reconciler, Workspace &workspace);

    /// The window's repository, from which it can then apply.
    void offerToApplyFrom(Repository &repository);
    void activate() override;
    [[nodiscard]] bool isSettled() const override;

protected:
    [[nodiscard]] QList<Node> nodes() const override;

private:
    Session &m_session;
    Workspace &m_workspace;
    Reconciler &m_applier;
    GraphPane *m_graph;
};

} // namespace Pilothouse
