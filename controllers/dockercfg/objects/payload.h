#pragma once

#include <QDateTime>
#include <QMap>

#include <optional>

namespace Pilothouse::Dockercfg {

struct Login
{
    QString user;
    QString password;

    bool operator==(const Login &) const = default;
};

/// What a pull Secret holds, by registry URL.
using Logins = QMap<QString, Login>;

Login loginWith(const QString &token);

/// The text under ".dockercfg": \a token for each of \a urls.
QByteArray payloadFor(QStringList urls, const QString &token);
/// No value if it is unreadable. There is no message, since one might quote a password.
std::optional<Logins> parsePayload(const QByteArray &payload);
/// Sorted, and there even if a login is unreadable.
QStringList urlsIn(const QByteArray &payload);

struct Lifetime
{
    /// Decodes a JWT's claims, and does not check its signature.
    static std::optional<Lifetime> of(const QString &token);
    /// When OpenShift replaces the token.
    [[nodiscard]] QDateTime renewal() const;

    QDateTime notBefore;
    QDateTime expiry;
};

} // namespace Pilothouse::Dockercfg
