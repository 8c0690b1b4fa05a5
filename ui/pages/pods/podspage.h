#pragma once

#include "ui/page/controllerpage.h"

namespace Pilothouse {

namespace Consul {
class PodController;
}

class ComparisonView;
class ConsulForward;
class ConsulLock;
class Label;

/// The pods, under a strip that says which Consul they are compared with, and above that comparison.
class PodsPage : public ControllerPage
{
    Q_OBJECT

public:
    /// \a addressOption names the option that holds Consul's address.
    PodsPage(const EmbeddedController &embedded, const Consul::PodController &controller, QString addressOption);

protected:
    [[nodiscard]] bool mayOpenOn(const Decision &row) const override { return row.listed; }

private:
    [[nodiscard]] QString offeredAddress() const;
    [[nodiscard]] QString trouble() const;
    void showConnection();
    void askToUseHere();

    const Consul::PodController &m_controller;

    QString m_addressOption;
    ObjectId m_selected;
    Label *m_connection;
    ConsulLock *m_lock;
    ConsulForward *m_forward;
    Banner *m_notice;
    Banner *m_unsaved;
    ComparisonView *m_comparison;
};

} // namespace Pilothouse
