#pragma once

#include "core/kube/watch/cluster.h"
#include "ui/widgets/banner.h"

#include <QTimer>

namespace Pilothouse {

/// Shows what a credential plugin says while it runs, such as a device code, and lets the user cancel it.
/// Afterwards it says who they are.
class SignInBanner : public Banner
{
    Q_OBJECT

public:
    SignInBanner(Cluster &cluster, QWidget *host);

private:
    void refresh();

    Cluster &m_cluster;
    bool m_wasShown = false;
    QString m_messages;
    QTimer m_grace;
};

} // namespace Pilothouse
