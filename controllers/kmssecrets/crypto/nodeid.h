#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

/// Two service paths give one identity if this is the same for both.
QString canonicalPath(QString servicePath);

/// The identity that the KMS operator derives for a service: a hardened BIP-32 key from the phrase and the path, which
/// seeds an ML-DSA-65 key, whose public half is hashed. It takes some milliseconds, so call it on a worker.
Result<QString> deriveNodeId(const QByteArray &phrase, const QString &servicePath);

} // namespace Pilothouse::Kms
