#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

namespace Consul {
class PodController;
}

class ComparisonView;
class ConsulLock;
class Label;

/// The pods, under a strip that says which Consul they are compared with, and above that comparison.
class PodsPage : public ControllerPage
{
    Q_OBJECT

public:
    /// \a addressOption names the option that holds Consul's address.
    PodsPage(Session &session, Reconciler &reconciler, Workspace &workspace, QString addressOption);

protected:
    [[nodiscard]] bool mayOpenOn(const Decision &row) const override { return row.listed; }

private:
    [[nodiscard]] QString untiedAddress() const;
    [[nodiscard]] QString trouble() const;
    void showConnection();
    void askToTie();

    Session &m_session;
    Reconciler &m_reconciler;
    const Consul::PodController &m_controller;
    Workspace &m_workspace;
    QString m_addressOption;
    ObjectId m_selected;
    Label *m_connection;
    ConsulLock *m_lock;
    Banner *m_notice;
    Banner *m_unsaved;
    ComparisonView *m_comparison;
};

} // namespace Pilothouse
