#pragma once

#include "ui/page/embeddedcontroller.h"

#include <QPushButton>

namespace Pilothouse {

/// Offers the Consul that consul-k8s has installed in the cluster, by way of a port-forward. Nothing of that is stored.
class ConsulForward : public QPushButton
{
    Q_OBJECT

public:
    /// \a addressOption names the option that holds Consul's address.
    ConsulForward(EmbeddedController embedded, QString addressOption);

    /// It is shown only while it is wanted, and the cluster has exactly one such Service.
    void setWanted(bool isWanted);

signals:
    void failed(const Pilothouse::Error &error);

private:
    Task<> findService(StopToken stop);
    Task<> forward(StopToken stop);

    EmbeddedController m_embedded;
    QString m_addressOption;
    std::optional<PortForward::Target> m_service;
    bool m_isSecure = false;
    bool m_isWanted = false;
    bool m_hasLooked = false;
    Scope m_scope;
};

} // namespace Pilothouse
