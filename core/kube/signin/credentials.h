#pragma once

#include <QByteArray>
#include <QDateTime>

namespace Pilothouse {

/// What one request proves its identity with. Never logged or stored.
struct Credentials
{
    QByteArray authorization; ///< The header's value.
    QByteArray certificatePem;
    QByteArray keyPem;
    QDateTime expiry;
    QByteArray header = "Authorization";

    bool operator==(const Credentials &) const = default;
};

} // namespace Pilothouse
