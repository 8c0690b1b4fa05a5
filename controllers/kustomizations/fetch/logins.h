#pragma once

#include "core/base/async.h"

#include <QUrl>

// The user's own logins, from where Docker and Helm keep them. These block, so call them on a worker.

namespace Pilothouse::Flux {

struct Login
{
    /// For an Authorization header; empty if there is no login.
    [[nodiscard]] QByteArray asBasic() const;

    QString user;
    QString password;
};

/// From `helm registry login`, or else `docker login` and its credential helpers.
Login loginForRegistry(const QUrl &registry, const StopToken &stop);

/// From `helm repo add`, of a repository with the scheme, host and port of \a url.
Login loginForHelmRepository(const QUrl &url);

} // namespace Pilothouse::Flux
