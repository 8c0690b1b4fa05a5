#pragma once

#include "core/session/workspace.h"

namespace Pilothouse {

/// Keeps one window signed in to one context. It decides when a session is replaced, and whether it may be unlocked.
class ClusterConnection : public QObject
{
    Q_OBJECT

public:
    explicit ClusterConnection(Workspace &workspace);

    /// Null while no context is open.
    [[nodiscard]] Session *session() const { return m_session.get(); }
    /// The one that is open, or else the one that was asked for.
    [[nodiscard]] const QString &context() const { return m_context; }
    /// Why there is no session, or why its server has not said who we are.
    [[nodiscard]] const Result<> &outcome() const { return m_outcome; }
    [[nodiscard]] bool hasTriedToSignIn() const { return m_hasTriedToSignIn; }

    /// Replaces the session, once its Leases are handed back. An empty \a context is the kubeconfig's current one.
    void open(const QString &context);
    /// Hands the Leases back, and then emits stoodDown().
    void standDown();

signals:
    /// The session is on its way out, and must be given no more work.
    void leaving();
    /// The session is destroyed when this returns.
    void closing();
    /// After each attempt, whether or not there is now a session. A new one has no controller yet.
    void opened();
    void stoodDown();
    void kubeconfigChanged();
    void warned(const QString &text);

private:
    enum class Unlocking { AsRemembered, Never };

    StopToken beginTransition();
    [[nodiscard]] Result<ContextConfig> resolveContext() const;
    Task<> replaceSession(Unlocking unlocking, StopToken stop);
    Task<> signIn(Unlocking unlocking, StopToken stop);
    Task<> followKubeconfig(StopToken stop);
    Task<> handBackLeases(StopToken stop);

    Workspace &m_workspace;
    QString m_context;
    Result<> m_outcome;
    bool m_hasTriedToSignIn = false;
    bool m_isLeaving = false;
    std::unique_ptr<Session> m_session;
    std::unique_ptr<Scope> m_signingIn;
    std::unique_ptr<Scope> m_transition; ///< Switching, following the kubeconfig or closing; the latest one wins.
};

} // namespace Pilothouse
