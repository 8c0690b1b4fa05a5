#pragma once

#include "controllers/kustomizations/fetch/downloader.h"

class QThreadPool;

namespace Pilothouse::Flux {

/// Reads OCI registries. Each \a repository is an address as routeTo() gave it, with the scheme oci, http or https.
class Registries
{
public:
    Registries(Downloader &downloader, QThreadPool &pool);

    /// Where the API of \a repository starts.
    static Result<QUrl> apiOf(const QUrl &repository, bool isInsecure);

    /// One to a line.
    Task<Result<QByteArray>> tags(QUrl api, StopToken stop);
    /// \a path is "manifests/REFERENCE" or "blobs/DIGEST".
    Task<Result<QByteArray>> read(QUrl api, QString path, StopToken stop);

private:
    Task<Result<Downloaded>> get(QUrl api, QUrl url, StopToken stop);
    /// The Authorization header that answers a WWW-Authenticate.
    Task<Result<QByteArray>> answer(QUrl api, QString challenge, StopToken stop);

    Downloader &m_downloader;
    QThreadPool &m_pool;
    QHash<QUrl, QByteArray> m_authorizations;
};

/// Whether the user's login for \a registry may go to the token service that it names.
bool isOwnTokenService(const QUrl &registry, const QUrl &service);

} // namespace Pilothouse::Flux
