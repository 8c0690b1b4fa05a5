#pragma once

#include "core/kube/authenticator.h"
#include "ui/widgets/banner.h"

#include <QTimer>

namespace Pilothouse {

/// Shows what a credential plugin says while it runs, such as a device code, and lets the user cancel it.
class SignInBanner : public Banner
{
    Q_OBJECT

public:
    explicit SignInBanner(Authenticator &authenticator);

private:
    void refresh();

    Authenticator &m_authenticator;
    QString m_messages;
    QTimer m_grace;
};

} // namespace Pilothouse
