#include "ui/window/signinbanner.h"

namespace Pilothouse {

SignInBanner::SignInBanner(Authenticator &authenticator)
    : Banner(u"signIn"_s)
    , m_authenticator(authenticator)
{
    // Most runs are quick and silent, and a banner that flashes would only distract.
    m_grace.setSingleShot(true);
    m_grace.setInterval(1500ms);
    connect(&m_grace, &QTimer::timeout, this, &SignInBanner::refresh);
    connect(&authenticator, &Authenticator::stateChanged, this, [this] {
        m_messages.clear();
        m_grace.start();
        refresh();
    });
    connect(&authenticator, &Authenticator::pluginMessage, this, [this](const QString &text) {
        m_messages = (m_messages + text).right(800);
        refresh();
    });
    connect(this, &Banner::actionClicked, &authenticator, &Authenticator::cancelSignIn);
}

void SignInBanner::refresh()
{
    const bool isRunning = m_authenticator.state() == Authenticator::State::SigningIn;
    const bool isWorthShowing = isRunning && !(m_messages.isEmpty() && m_grace.isActive());
    present(isWorthShowing ? tr("Signing in…\n%1").arg(m_messages).trimmed() : QString(), tr("Cancel"));
}

} // namespace Pilothouse
