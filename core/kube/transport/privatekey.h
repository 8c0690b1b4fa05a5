#pragma once

#include <QSslKey>

namespace Pilothouse {

/// Of any algorithm that OpenSSL has. Null if \a pem holds none, or an encrypted one.
QSslKey privateKeyFrom(const QByteArray &pem);

} // namespace Pilothouse
