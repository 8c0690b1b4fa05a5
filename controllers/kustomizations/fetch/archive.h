#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// Checks a gzipped tar against \a digest, and then unpacks it, into memory only: all of it or nothing.
/// It blocks, so call it on a worker.
Result<SourceTree> unpack(const QByteArray &archive, const QString &digest, qint64 maxMebibytes);

/// Unpacks one that has been checked already. \a originPrefix goes before each path where people are shown it.
Result<SourceTree> unpackAs(const QString &originPrefix, const QByteArray &archive, qint64 maxMebibytes);

/// Of gzip.
Result<QByteArray> inflated(const QByteArray &archive, qint64 maxMebibytes);

/// \a digest is "sha256:…", another SHA-2, or the bare digits of a SHA-256.
Result<> verifyDigest(const QByteArray &bytes, const QString &digest);

} // namespace Pilothouse::Flux
