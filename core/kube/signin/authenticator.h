#pragma once

#include "core/base/async.h"
#include "core/kube/config/contextconfig.h"
#include "core/kube/signin/credentials.h"

namespace Pilothouse {

/// Turns a kubeconfig's user into credentials, and keeps them fresh.
class Authenticator : public QObject
{
    Q_OBJECT

public:
    enum class State {
        Ready,
        SigningIn, ///< The credential plugin is running; all requests share that run.
        SignedOut, ///< The plugin failed or was refused. It is not run again until signIn().
    };

    Authenticator(ContextConfig config, Clock &clock);

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] const Error &signedOutBecause() const { return m_signedOutBecause; }
    /// Its plugin may ask the user something, and waits until another context's has ended.
    [[nodiscard]] bool isAwaitingTurn() const { return m_isAwaitingTurn; }
    /// Whether a plugin may use our standard input.
    void setHasTerminal(bool hasTerminal) { m_hasTerminal = hasTerminal; }
    /// Takes credentials that were renewed in the kubeconfig.
    void setUser(const UserEntry &user);

    Task<Result<Credentials>> credentials(StopToken stop);

    /// The server answered 401 to \a used. True if other credentials can be had, so that one replay is worthwhile.
    bool renew(const Credentials &used);
    /// The replay was refused too.
    void giveUp(const Error &refusal);

    void signIn();
    void cancelSignIn();

signals:
    void stateChanged();
    void signedOut();
    /// A file or the plugin has given other credentials than before, which may be someone else's.
    void rotated();
    void pluginMessage(const QString &text);

private:
    [[nodiscard]] bool usesPlugin() const;
    Result<Credentials> readStatic();
    Task<> runPlugin(StopToken stop);
    void take(const Credentials &credentials);
    void setState(State state);

    ContextConfig m_config;
    Clock &m_clock;
    bool m_hasTerminal = false;
    State m_state = State::Ready;
    Error m_signedOutBecause;
    Credentials m_credentials;
    bool m_isFresh = false;
    bool m_isAwaitingTurn = false;
    std::unique_ptr<Scope> m_pluginRun;
};

} // namespace Pilothouse
