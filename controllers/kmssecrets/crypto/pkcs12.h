#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

/// Both are PEM. The leaf comes first among the certificates.
struct KeyStore
{
    QByteArray key;
    QByteArray certificates;
};

Result<KeyStore> readPkcs12(const QByteArray &file, const QByteArray &password);

/// The salts are derived from the private key and all else that goes in, and so are as unguessable as random ones.
/// That makes the same store the same bytes, and a pass that changes nothing costs no write.
Result<QByteArray> writePkcs12(const KeyStore &store, const QByteArray &password);

} // namespace Pilothouse::Kms
