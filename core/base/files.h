#pragma once

#include "core/base/result.h"

namespace Pilothouse {

/// The whole file, or an error that names it. Pipes work too, as in `--kubeconfig <(command)`.
Result<QByteArray> readFile(const QString &path, qint64 maxMebibytes = 16);
/// Replaces it whole, or leaves it as it was.
Result<> saveFile(const QString &path, const QByteArray &bytes);

} // namespace Pilothouse
