#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// Checks a gzipped tar against \a digest, and then unpacks it, into memory only: all of it or nothing.
/// It blocks, so call it on a worker.
Result<SourceTree> unpack(const QByteArray &archive, const QString &digest, qint64 maxMebibytes);

} // namespace Pilothouse::Flux
