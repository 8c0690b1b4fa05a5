#include "ui/shell/topbar/signinbanner.h"

namespace Pilothouse {

SignInBanner::SignInBanner(Cluster &cluster, QWidget *host)
    : Banner(u"signIn"_s, host)
    , m_cluster(cluster)
{
    Authenticator &authenticator = cluster.client().authenticator();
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
    connect(&cluster, &Cluster::identified, this, &SignInBanner::refresh);
    connect(&cluster, &Cluster::identityChanged, this, &SignInBanner::refresh);
    connect(this, &Banner::actionClicked, this, [this, &authenticator] {
        m_wasShown = false;
        authenticator.cancelSignIn();
        refresh();
    });
}

void SignInBanner::refresh()
{
    const Authenticator &authenticator = m_cluster.client().authenticator();
    const Authenticator::State state = authenticator.state();
    const QString &context = m_cluster.config().name;
    const bool isWorthShowing = state == Authenticator::State::SigningIn && !authenticator.isAwaitingTurn()
                                && !(m_messages.isEmpty() && m_grace.isActive());
    m_wasShown = m_wasShown || isWorthShowing;
    if (m_wasShown && state == Authenticator::State::Ready && !m_cluster.identity().isEmpty())
        present(tr("Signed in to %1 as %2.").arg(context, m_cluster.identity()));
    else
        present(isWorthShowing ? tr("Signing in to %1…\n%2").arg(context, m_messages).trimmed() : QString(),
                tr("Cancel"));
}

} // namespace Pilothouse
