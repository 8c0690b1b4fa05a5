#pragma once

#include "controllers/kmssecrets/objects/settings.h"
#include "controllers/kmssecrets/objects/values.h"
#include "core/base/async.h"

#include <QSslConfiguration>

class QNetworkAccessManager;

namespace Pilothouse {
struct Response;
}

namespace Pilothouse::Kms {

/// Where a KMS is, and whom to trust there.
struct Endpoint
{
    QUrl host;
    QByteArray authority = {}; ///< PEM, trusted beside the system's roots.
    std::optional<Route> route = {};
    bool hasOrgInUrls = true;
};

struct ClientCredentials
{
    QByteArray id;
    QByteArray secret;
};

struct Token
{
    QByteArray value;
    QDateTime expiry;
    QByteArray issuedFor; ///< The digest of the credentials and the host.
};

/// Speaks to one KMS. It follows no redirect, uses no proxy, and quotes nothing that the server says.
/// An answer that comes from something on the way counts as Unreachable.
class KmsClient
{
public:
    static constexpr Duration timeout = 15s;

    KmsClient(Endpoint endpoint, Clock &clock);

    /// \a cached itself, if it is for these credentials and has more than a minute left.
    Task<Result<Token>> logIn(ClientCredentials credentials, std::optional<Token> cached, StopToken stop);
    /// Fails as SignedOut if the token is refused.
    Task<Result<QByteArray>> get(KeyScope scope, QString key, Token token, StopToken stop);

private:
    Task<Result<QJsonObject>> send(QString target, QByteArray body, QByteArray token, StopToken stop);
    Task<Result<Response>> exchange(QString target, QByteArray body, QByteArray token, StopToken stop);

    Endpoint m_endpoint;
    Clock &m_clock;
    QSslConfiguration m_tls;
    std::shared_ptr<QNetworkAccessManager> m_manager;
};

} // namespace Pilothouse::Kms
