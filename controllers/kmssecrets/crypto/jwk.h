#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

enum class KeyPart { Public, Private };

/// An RSA, EC or Ed25519 JSON Web Key, as a PUBLIC KEY or a PRIVATE KEY in PEM.
Result<QByteArray> pemOfJwk(const QByteArray &jwk, KeyPart part);

} // namespace Pilothouse::Kms
