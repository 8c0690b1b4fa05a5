#include "controllers/kustomizations/fetch/fetcher.h"

#include "controllers/kustomizations/fetch/address.h"
#include "controllers/kustomizations/fetch/archive.h"
#include "controllers/kustomizations/fetch/gitremote.h"
#include "controllers/kustomizations/fetch/logins.h"
#include "controllers/kustomizations/source/digest.h"

namespace Pilothouse::Flux {
namespace {

constexpr qint64 maxCacheMebibytes = 2048;
constexpr int parallelPrograms = 6;
constexpr Duration successHoldsFor = 10min;
constexpr Duration failureHoldsFor = 30s;

QString sha256Of(const QByteArray &bytes)
{
    return u"sha256:"_s + QString::fromLatin1(digestOf(bytes).toHex());
}

Result<QString> layerIn(const QByteArray &manifest, const QString &mediaType)
{
    for (const QJsonValue layer : QJsonDocument::fromJson(manifest)[u"layers"].toArray()) {
        if (mediaType.isEmpty() || layer[u"mediaType"] == mediaType)
            return layer[u"digest"].toString();
    }
    return failure(Error::Kind::Failed,
                   mediaType.isEmpty() ? u"It has no layers."_s : u"It has no layer of the type %1."_s.arg(mediaType));
}

} // namespace

SourceFetcher::SourceFetcher(FetchOptions options)
    : m_options(std::move(options))
    , m_cache(m_options.cacheFolder, maxCacheMebibytes)
    , m_downloader(m_options)
    , m_registries(m_downloader, m_pool)
{
    m_pool.setMaxThreadCount(parallelPrograms);
}

Fetches SourceFetcher::recent() const
{
    Fetches fetches;
    for (const auto &[remote, answer] : m_recent.asKeyValueRange()) {
        if (!answer.second.hasExpired())
            fetches.insert(remote, answer.first);
    }
    return fetches;
}

Task<Result<Fetched>> SourceFetcher::fetch(Remote remote, StopToken stop)
{
    m_recent.removeIf([](const auto entry) { return entry->second.hasExpired(); });
    if (m_recent.contains(remote))
        co_return m_recent.value(remote).first;
    if (!std::exchange(m_hasPruned, true))
        m_pool.start([cache = m_cache] { cache.prune(); });

    Result<Fetched> fetched = co_await fetchAnew(remote, stop);
    if (stop.stop_requested())
        co_return cancelled();
    if (!fetched)
        fetched.error().message.prepend(u"Cannot fetch %1. "_s.arg(remote.text()));
    m_recent.insert(remote, {fetched, QDeadlineTimer(fetched ? successHoldsFor : failureHoldsFor)});
    co_return fetched;
}

Task<Result<Fetched>> SourceFetcher::fetchAnew(Remote remote, StopToken stop)
{
    if (remote.kind == Remote::Kind::Image)
        co_return co_await fetchImage(remote, stop);
    const Item item{remote, {}, remote.kind == Remote::Kind::Archive ? remote.reference : QString()};
    if (remote.kind == Remote::Kind::Archive || remote.kind == Remote::Kind::GitCommit)
        co_return co_await unpacked(item, stop);
    const Result<QByteArray> bytes = co_await cachedOrDownloaded(item, stop);
    const auto hash = [bytes] {
        return bytes.transform([](const QByteArray &content) { return Fetched{content, {}, sha256Of(content)}; });
    };
    co_return (co_await onWorker(hash, stop)).value_or(cancelled());
}

Task<Result<Fetched>> SourceFetcher::fetchImage(Remote remote, StopToken stop)
{
    const bool isPinned = remote.reference.contains(u':');
    const Item manifestItem{remote, u"manifests/"_s + remote.reference, isPinned ? remote.reference : QString()};
    const Result<QByteArray> manifest = co_await cachedOrDownloaded(manifestItem, stop);
    const Result<QString> layer =
        manifest.and_then([&remote](const QByteArray &json) { return layerIn(json, remote.mediaType); });
    if (!layer)
        co_return failure(layer.error());
    const Item layerItem{remote, u"blobs/"_s + *layer, *layer};
    Result<Fetched> image = co_await unpacked(layerItem, stop);
    if (image)
        image->digest = sha256Of(*manifest);
    co_return image;
}

Task<Result<Fetched>> SourceFetcher::unpacked(Item archive, StopToken stop)
{
    const Result<QByteArray> bytes = co_await cachedOrDownloaded(archive, stop);
    if (!bytes)
        co_return failure(bytes.error());
    const QUrl url(archive.remote.url);
    const auto work = [bytes, origin = url.host() + url.path(), limit = m_options.maxMebibytes] {
        return unpackAs(origin, *bytes, limit).transform([](SourceTree tree) {
            return Fetched{.tree = std::make_shared<const SourceTree>(std::move(tree))};
        });
    };
    co_return (co_await onWorker(work, stop)).value_or(cancelled());
}

Task<Result<QByteArray>> SourceFetcher::cachedOrDownloaded(Item item, StopToken stop)
{
    const Remote &remote = item.remote;
    const auto refusal = mirrored(remote.url, m_options.mirrors) ? std::nullopt : refusalOf(QUrl(remote.url));
    if (refusal)
        co_return failure(*refusal);
    Digest name;
    name << item.digest;
    if (item.digest.isEmpty())
        name << static_cast<qint64>(remote.kind) << remote.url << remote.reference;
    const QByteArray key = name.result();

    if (m_options.isOffline || !item.digest.isEmpty() || remote.kind == Remote::Kind::GitCommit) {
        const auto look = [cache = m_cache, key] { return cache.find(key); };
        if (const auto known = (co_await onWorker(look, stop)).value_or(std::nullopt))
            co_return QByteArray(*known);
    }
    if (m_options.isOffline || stop.stop_requested())
        co_return failure(Error::Kind::Unreachable, u"It is not in the cache, and --offline is given."_s);

    const Result<QByteArray> bytes = co_await download(item, stop);
    if (!bytes)
        co_return failure(bytes.error());
    const auto keep = [cache = m_cache, key, content = *bytes, digest = item.digest] {
        return (digest.isEmpty() ? Result<>() : verifyDigest(content, digest)).transform([&] {
            cache.store(key, content);
            return content;
        });
    };
    co_return (co_await onWorker(keep, stop)).value_or(cancelled());
}

Task<Result<QByteArray>> SourceFetcher::download(Item item, StopToken stop)
{
    const Remote &remote = item.remote;
    const Result<QUrl> url = co_await routeTo(remote.url, m_options.mirrors, stop);
    if (!url)
        co_return failure(url.error());
    if (remote.kind == Remote::Kind::GitRefs || remote.kind == Remote::Kind::GitCommit)
        co_return co_await downloadWithGit(remote, *url, stop);

    if (remote.kind == Remote::Kind::Tags || remote.kind == Remote::Kind::Image) {
        // What the repository says of its own registry does not hold for a mirror.
        const Result<QUrl> api = Registries::apiOf(*url, remote.isInsecure && *url == QUrl(remote.url));
        if (!api)
            co_return failure(api.error());
        if (remote.kind == Remote::Kind::Tags)
            co_return co_await m_registries.tags(*api, stop);
        co_return co_await m_registries.read(*api, item.path, stop);
    }

    const std::optional<Login> login = co_await onWorker(std::bind_front(loginForHelmRepository, *url), stop, &m_pool);
    if (!login)
        co_return cancelled();
    const Download file{*url, login->asBasic(), {}, remote.kind == Remote::Kind::File};
    co_return (co_await m_downloader.get(file, stop)).and_then(&Downloaded::content);
}

Task<Result<QByteArray>> SourceFetcher::downloadWithGit(Remote remote, QUrl url, StopToken stop)
{
    const auto gitAt = [remote, limit = m_options.maxMebibytes, stop](const QUrl &address) {
        return remote.kind == Remote::Kind::GitRefs ? listRemoteRefs(address, stop)
                                                    : archiveOfCommit(address, remote.reference, limit, stop);
    };
    Result<QByteArray> result = (co_await onWorker(std::bind_front(gitAt, url), stop, &m_pool)).value_or(cancelled());
    if (result || !isRedirect(result.error()))
        co_return result;

    // It has been renamed, or its server wants ".git" at the end.
    const QString firstRequest = u"/info/refs"_s;
    const QString base = url.toString(QUrl::StripTrailingSlash | QUrl::FullyEncoded);
    const Download probe{QUrl(base + firstRequest + u"?service=git-upload-pack"_s)};
    const Result<Downloaded> answer = co_await m_downloader.get(probe, stop);
    if (!answer)
        co_return failure(answer.error());
    QUrl moved = answer->url.adjusted(QUrl::RemoveQuery);
    if (!moved.path().endsWith(firstRequest))
        co_return result;
    moved.setPath(moved.path().chopped(firstRequest.size()));
    co_return (co_await onWorker(std::bind_front(gitAt, moved), stop, &m_pool)).value_or(cancelled());
}

} // namespace Pilothouse::Flux
