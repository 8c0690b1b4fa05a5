#pragma once

#include "core/base/async.h"
#include "core/base/result.h"

#include <QUrl>

// The real Git, with the user's own credentials. Each address is as routeTo() gave it. Git is kept from following
// redirects, since it would not check where they lead. These block, so call them on a worker.

namespace Pilothouse::Flux {

Result<QByteArray> listRemoteRefs(const QUrl &url, const StopToken &stop);

/// The files of \a commit, as a gzipped tar.
Result<QByteArray> archiveOfCommit(const QUrl &url, const QString &commit, qint64 maxMebibytes, const StopToken &stop);

/// Whether one of those failed at a redirect.
bool isRedirect(const Error &error);

} // namespace Pilothouse::Flux
