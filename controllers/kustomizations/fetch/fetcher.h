#pragma once

#include "controllers/kustomizations/fetch/registry.h"
#include "controllers/kustomizations/remote/remote.h"
#include "controllers/kustomizations/source/diskcache.h"

#include <QDeadlineTimer>
#include <QThreadPool>

namespace Pilothouse::Flux {

/// Fetches what a repository names, through the mirrors and the cache. What a digest or a commit names is fetched once.
/// Anything else may change, so the cache answers for it only offline.
class SourceFetcher
{
public:
    explicit SourceFetcher(FetchOptions options);

    /// An error names the address. It gives the same answer for some minutes, so that saving a file fetches nothing.
    Task<Result<Fetched>> fetch(Remote remote, StopToken stop);
    /// The answers that it would give at once.
    [[nodiscard]] Fetches recent() const;
    void forget() { m_recent.clear(); }

private:
    /// One answer of a server, and how it is known in the cache.
    struct Item
    {
        Remote remote;
        QString path = {}; ///< Below a registry's repository.
        QString digest = {};
    };

    Task<Result<Fetched>> fetchAnew(Remote remote, StopToken stop);
    Task<Result<Fetched>> fetchImage(Remote remote, StopToken stop);
    Task<Result<Fetched>> unpacked(Item archive, StopToken stop);
    Task<Result<QByteArray>> cachedOrDownloaded(Item item, StopToken stop);
    Task<Result<QByteArray>> download(Item item, StopToken stop);
    Task<Result<QByteArray>> downloadWithGit(Remote remote, QUrl url, StopToken stop);

    FetchOptions m_options;
    DiskCache m_cache;
    QThreadPool m_pool;
    Downloader m_downloader;
    Registries m_registries;
    QHash<Remote, std::pair<Result<Fetched>, QDeadlineTimer>> m_recent;
    bool m_hasPruned = false;
};

} // namespace Pilothouse::Flux
