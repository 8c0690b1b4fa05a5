#include "core/kube/signin/authenticator.h"

#include "core/base/files.h"
#include "core/kube/signin/execplugin.h"

#include "core/kube/signin/promptturn.h"
#include <QJsonDocument>
#include <QTimeZone>

namespace Pilothouse {
namespace {

constexpr auto fileRereadInterval = 1min;

Result<QByteArray> providerToken(const UserEntry &user, const QDateTime &now)
{
    const QByteArray token = user.idToken.toUtf8();
    const QByteArray claims = QByteArray::fromBase64(token.split('.').value(1), QByteArray::Base64UrlEncoding);
    const qint64 expiry = QJsonDocument::fromJson(claims)[u"exp"].toInteger();
    if (user.authProvider == u"oidc" && expiry > now.toSecsSinceEpoch())
        return token;

    static const QMap<QString, QString> replacements{
        {u"gcp"_s, u"gke-gcloud-auth-plugin"_s}, {u"azure"_s, u"kubelogin"_s}, {u"oidc"_s, u"kubectl oidc-login"_s}};
    const QString plugin = replacements.value(user.authProvider, u"of your provider"_s);
    return failure(Error::Kind::SignedOut,
                   u"The auth-provider \"%1\" has no unexpired id-token."_s.arg(user.authProvider),
                   u"Replace it in the kubeconfig with the exec plugin %1."_s.arg(plugin));
}

} // namespace

Authenticator::Authenticator(ContextConfig config, Clock &clock)
    : m_config(std::move(config))
    , m_clock(clock)
{
}

void Authenticator::setUser(const UserEntry &user)
{
    cancelSignIn();
    m_config.user = user;
    m_credentials = {};
    signIn();
}

Task<Result<Credentials>> Authenticator::credentials(StopToken stop)
{
    if (m_config.server.scheme() != u"https")
        co_return Credentials(); // As in kubectl: credentials never travel unencrypted.
    const bool expired = m_credentials.expiry.isValid() && m_credentials.expiry <= m_clock.now();
    if (m_state == State::Ready && m_isFresh && !expired)
        co_return Credentials(m_credentials);
    if (!usesPlugin())
        co_return readStatic();

    if (m_state == State::Ready) {
        m_pluginRun = std::make_unique<Scope>();
        runPlugin(m_pluginRun->token());
    }
    if (!co_await until(this, &Authenticator::stateChanged, [this] { return m_state != State::SigningIn; }, stop))
        co_return cancelled();
    if (m_state == State::SignedOut)
        co_return failure(m_signedOutBecause);
    if (!m_isFresh)
        co_return co_await credentials(stop); // The user was replaced while we waited.
    co_return Credentials(m_credentials);
}

bool Authenticator::renew(const Credentials &used)
{
    if (used != m_credentials)
        return true;
    m_isFresh = false;
    if (usesPlugin())
        return true;
    const auto reread = readStatic();
    return reread && (reread->authorization != used.authorization || reread->certificatePem != used.certificatePem);
}

void Authenticator::giveUp(const Error &refusal)
{
    if (!usesPlugin() || m_state != State::Ready)
        return;
    m_signedOutBecause = refusal;
    setState(State::SignedOut);
}

void Authenticator::signIn()
{
    if (m_state == State::SigningIn)
        return;
    m_isFresh = false;
    setState(State::Ready);
}

void Authenticator::cancelSignIn()
{
    if (m_state != State::SigningIn)
        return;
    m_pluginRun.reset();
    m_signedOutBecause = {Error::Kind::SignedOut, u"Signing in was cancelled."_s, u"Sign in again to go on."_s};
    setState(State::SignedOut);
}

bool Authenticator::usesPlugin() const
{
    const UserEntry &user = m_config.user;
    const bool hasToken = !user.token.isEmpty() || !user.tokenFile.isEmpty();
    return user.exec && !hasToken && user.username.isEmpty() && !user.certificate.isSet();
}

Result<Credentials> Authenticator::readStatic()
{
    const UserEntry &user = m_config.user;
    Credentials next = m_credentials;
    if (next.authorization.isEmpty() && !user.token.isEmpty())
        next.authorization = "Bearer " + user.token.trimmed().toUtf8();
    if (!user.username.isEmpty())
        next.authorization = "Basic " + QString(user.username + u':' + user.password).toUtf8().toBase64();

    // While a file is being replaced, its last good value stays in use.
    if (!user.tokenFile.isEmpty()) {
        const auto token = readFile(user.tokenFile);
        if (token && !token->trimmed().isEmpty())
            next.authorization = "Bearer " + token->trimmed();
        else if (next.authorization.isEmpty())
            return failure(Error::Kind::SignedOut, token ? user.tokenFile + u" is empty."_s : token.error().message,
                           u"Check tokenFile in the kubeconfig."_s);
    } else if (!user.authProvider.isEmpty() && user.token.isEmpty()) {
        const auto token = providerToken(user, m_clock.now());
        if (!token)
            return failure(token.error());
        next.authorization = "Bearer " + *token;
    }
    next.certificatePem = user.certificate.load().value_or(next.certificatePem);
    next.keyPem = user.key.load().value_or(next.keyPem);
    next.expiry = m_clock.now().addDuration(fileRereadInterval);

    take(next);
    return next;
}

Task<> Authenticator::runPlugin(StopToken stop)
{
    const PromptTurn turn(m_config.user.exec.value_or(ExecConfig()));
    m_isAwaitingTurn = !turn.hasCome();
    setState(State::SigningIn);
    if (m_isAwaitingTurn) {
        const bool hasCome = co_await until(&turn, &PromptTurn::came, [&turn] { return turn.hasCome(); }, stop);
        m_isAwaitingTurn = false;
        if (!hasCome)
            co_return;
        emit stateChanged();
    }
    const ExecRun run{m_config.user.exec.value_or(ExecConfig()), m_config.cluster, m_hasTerminal,
                      [this](const QString &text) { emit pluginMessage(text); }};
    const auto credentials = co_await runExecPlugin(run, stop);
    if (stop.stop_requested())
        co_return;
    if (credentials)
        take(*credentials);
    else
        m_signedOutBecause = credentials.error();
    setState(credentials ? State::Ready : State::SignedOut);
}

void Authenticator::take(const Credentials &credentials)
{
    const Credentials before = std::exchange(m_credentials, credentials);
    m_isFresh = true;
    const bool differs =
        before.authorization != credentials.authorization || before.certificatePem != credentials.certificatePem;
    if (differs && before != Credentials())
        emit rotated();
}

void Authenticator::setState(State state)
{
    m_state = state;
    emit stateChanged();
    if (state == State::SignedOut)
        emit signedOut();
}

} // namespace Pilothouse
