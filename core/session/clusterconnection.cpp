#include "core/session/clusterconnection.h"

namespace Pilothouse {

ClusterConnection::ClusterConnection(Workspace &workspace)
    : m_workspace(workspace)
{
    connect(&workspace.kubeconfig(), &KubeconfigWatcher::changed, this,
            [this] { followKubeconfig(beginTransition()); });
}

void ClusterConnection::open(const QString &context)
{
    m_context = context;
    replaceSession(Unlocking::AsRemembered, beginTransition());
}

void ClusterConnection::standDown()
{
    handBackLeases(beginTransition());
}

StopToken ClusterConnection::beginTransition()
{
    m_transition = std::make_unique<Scope>();
    return m_transition->token();
}

Result<ContextConfig> ClusterConnection::resolveContext() const
{
    return m_workspace.kubeconfig().current().and_then(
        [this](const Kubeconfig &kubeconfig) { return ContextConfig::resolve(kubeconfig, m_context); });
}

Task<> ClusterConnection::replaceSession(Unlocking unlocking, StopToken stop)
{
    if (m_session) {
        m_isLeaving = true;
        emit leaving();
        co_await m_session->standDown(stop);
        if (stop.stop_requested())
            co_return;
        m_signingIn.reset();
        emit closing();
        m_session.reset();
    }
    m_isLeaving = false;
    m_hasTriedToSignIn = false;

    const Result<ContextConfig> config = resolveContext();
    if (!config) {
        m_outcome = failure(config.error());
        emit opened();
        co_return;
    }
    m_outcome = {};
    m_context = config->name;
    m_session = m_workspace.openSession(*config);
    connect(&m_session->cluster(), &Cluster::identityChanged, this,
            [this] { emit warned(tr("The credentials now belong to another user, so the cluster is locked.")); });
    emit opened();
    m_signingIn = std::make_unique<Scope>();
    signIn(unlocking, m_signingIn->token());
}

Task<> ClusterConnection::signIn(Unlocking unlocking, StopToken stop)
{
    Cluster &cluster = m_session->cluster();
    while (true) {
        const Result<> identified = co_await cluster.identify(stop);
        if (stop.stop_requested())
            co_return;
        m_outcome = identified;
        m_hasTriedToSignIn = true;
        if (identified)
            break;
        Scope pause(stop);
        pause.stopOn(&cluster.client(), &Client::retryRequested);
        co_await sleepFor(Clock::system(), 5s, pause.token());
        if (stop.stop_requested())
            co_return;
    }

    // While a file is unreadable, this may be another file's context of the same name.
    const bool isCertain = m_workspace.kubeconfig().current().value_or(Kubeconfig()).faults.isEmpty();
    if (unlocking == Unlocking::AsRemembered && isCertain && m_workspace.staysUnlocked(cluster, {}))
        m_session->gate().setLocked(false);
}

/// We stay on our context whatever becomes current. Renewed credentials are taken over in place; anything that may be
/// another server or another user opens the context afresh, locked.
Task<> ClusterConnection::followKubeconfig(StopToken stop)
{
    if (!m_session || m_isLeaving || m_session->cluster().identity().isEmpty()) {
        co_await replaceSession(Unlocking::AsRemembered, stop);
        co_return;
    }
    emit kubeconfigChanged();
    const Result<ContextConfig> config = resolveContext();
    if (!config) {
        emit warned(
            tr("The kubeconfig has changed, and this window keeps what it had. %1").arg(config.error().message));
        co_return;
    }
    const bool adopted = co_await m_session->cluster().adopt(*config, stop);
    if (adopted || stop.stop_requested())
        co_return;
    m_session->gate().setLocked(true);
    emit warned(tr("The server or the identity of %1 has changed in the kubeconfig, so it was opened again, locked.")
                    .arg(config->name));
    co_await replaceSession(Unlocking::Never, stop);
}

Task<> ClusterConnection::handBackLeases(StopToken stop)
{
    if (m_session)
        co_await m_session->standDown(stop);
    if (!stop.stop_requested())
        emit stoodDown();
}

} // namespace Pilothouse
