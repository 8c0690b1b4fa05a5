#include "controllers/kustomizations/installed/storage.h"

#include "controllers/kustomizations/fetch/archive.h"
#include "controllers/kustomizations/source/sourcefile.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// Helm puts what names no namespace into the release's.
ObjectId placedIn(const QString &namespaceName, ObjectId id)
{
    if (isClusterWide(id.type))
        id.namespaceName.clear();
    else if (id.namespaceName.isEmpty())
        id.namespaceName = namespaceName;
    return id;
}

QList<Manifest> objectsIn(const QJsonValue &text, const QString &namespaceName)
{
    QList<Manifest> objects = fileHolding(text.toString().toUtf8(), {})->manifests();
    objects.removeIf([](const Manifest &object) { return object.id.type.kind.isEmpty(); });
    for (Manifest &object : objects)
        object.id = placedIn(namespaceName, object.id);
    return objects;
}

Error withoutRights(const Error &error)
{
    if (error.kind != Error::Kind::Forbidden)
        return error;
    return {error.kind, u"Helm keeps a release's values, objects and hooks in Secrets, which you may not read."_s};
}

} // namespace

struct HelmStorage::Entry : Object
{
    Entry(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , revision(json[u"metadata"][u"labels"][u"version"].toString().toInt())
        , status(json[u"metadata"][u"labels"][u"status"].toString())
    {
    }

    int revision;
    QString status;
};

Result<StoredRelease> StoredRelease::decode(const QByteArray &value)
{
    const QByteArray packed = QByteArray::fromBase64(QByteArray::fromBase64(value));
    const Result<QByteArray> text = packed.startsWith('{') ? packed : inflated(packed, maxMebibytes);
    const QJsonDocument json = QJsonDocument::fromJson(text.value_or(QByteArray()));
    if (!json[u"version"].isDouble())
        return failure(Error::Kind::BadInput,
                       u"It holds no Helm release, or one of more than %1 MiB."_s.arg(maxMebibytes));

    const QJsonValue chart = json[u"chart"][u"metadata"];
    StoredRelease release{{json[u"version"].toInt(), json[u"info"][u"status"].toString(), chart[u"name"].toString(),
                           chart[u"version"].toString(), timeFromJson(json[u"info"][u"last_deployed"])}};
    release.releaseName = json[u"name"].toString();
    release.targetNamespace = json[u"namespace"].toString();
    release.appVersion = chart[u"appVersion"].toString();
    release.values = json[u"config"].toObject();
    release.objects = objectsIn(json[u"manifest"], release.targetNamespace);
    for (const QJsonValue hook : json[u"hooks"].toArray()) {
        const ObjectId id = objectsIn(hook[u"manifest"], release.targetNamespace).value(0).id;
        release.hooks.append({id, stringsOf(hook[u"events"]), hook[u"last_run"][u"phase"].toString()});
    }
    return release;
}

Task<Result<HelmStorage>> HelmStorage::of(Cluster *cluster, ObjectId id, StopToken stop)
{
    const Result<QJsonObject> json = co_await cluster->fetch(id, stop);
    if (!json)
        co_return failure(json.error());
    HelmStorage storage;
    storage.m_cluster = cluster;
    storage.m_release = Manifest(*json);
    const HelmRelease release(RenderedObject{storage.m_release});
    if (release.isRemote) {
        storage.m_entries = failure(Error::Kind::Refused, u"Helm keeps it in the cluster that its kubeConfig names."_s);
        co_return storage;
    }

    // Where the spec has moved on, the status says where the release still is.
    const QJsonValue status = json->value(u"status");
    const QString name = status[u"history"][0][u"name"].toString(release.installation.releaseName);
    const Query query{.type = secretKind,
                      .namespaceName = status[u"storageNamespace"].toString(release.installation.storageNamespace),
                      .labelSelector = u"owner=helm,name="_s + name,
                      .metadataOnly = true};
    const auto entries = co_await cluster->list<Entry>(query, stop);
    if (!entries)
        storage.m_entries = failure(withoutRights(entries.error()));
    for (const auto &entry : entries.value_or(QList<std::shared_ptr<const Entry>>()))
        storage.m_entries->insert(entry->revision, {entry->id, entry->status});
    co_return storage;
}

int HelmStorage::latestOf(const QStringList &statuses) const
{
    if (!m_entries || m_entries->isEmpty())
        return 0;
    const QList<int> numbers = m_entries->keys();
    for (const int number : numbers | std::views::reverse) {
        if (statuses.contains(m_entries->value(number).second))
            return number;
    }
    return numbers.last();
}

int HelmStorage::inForce() const
{
    return latestOf({u"deployed"_s});
}

int HelmStorage::lastFailed() const
{
    return latestOf({u"failed"_s, u"pending-install"_s, u"pending-upgrade"_s});
}

Task<Result<StoredRelease>> HelmStorage::read(int revision, StopToken stop) const
{
    if (!m_entries)
        co_return failure(m_entries.error());
    if (!m_entries->contains(revision))
        co_return failure(Error::Kind::NotFound, m_entries->isEmpty()
                                                     ? u"Helm has not installed it."_s
                                                     : u"Helm no longer has revision %1."_s.arg(revision));
    const ObjectId id = m_entries->value(revision).first;
    const Result<QJsonObject> secret = co_await m_cluster->fetch(id, stop);
    if (!secret)
        co_return failure(withoutRights(secret.error()));
    const auto decode = [value = secret->value(u"data")[u"release"].toString().toLatin1()] {
        return StoredRelease::decode(value);
    };
    Result<StoredRelease> release = (co_await onWorker(decode, stop)).value_or(cancelled());
    if (failedWith(release, Error::Kind::BadInput))
        release.error().message.prepend(id.text() + u": "_s);
    co_return release;
}

Task<ReleaseHistory> HelmStorage::history(StopToken stop) const
{
    if (!m_entries)
        co_return historyInStatus(m_entries.error());
    ReleaseHistory history;
    const QList<int> numbers = m_entries->keys();
    for (const int number : numbers) {
        const Result<StoredRelease> release = co_await read(number, stop);
        if (failedWith(release, Error::Kind::Forbidden))
            co_return historyInStatus(release.error());
        history.revisions.append(release.value_or(StoredRelease{{number, m_entries->value(number).second}}));
        if (!release)
            history.caveat = release.error().message;
    }
    co_return history;
}

ReleaseHistory HelmStorage::historyInStatus(const Error &why) const
{
    ReleaseHistory history{{}, why.message + u" These are the revisions in Flux's status, which may be fewer."_s};
    for (const QJsonValue entry : m_release.json[u"status"][u"history"].toArray()) {
        history.revisions.prepend({entry[u"version"].toInt(), entry[u"status"].toString(),
                                   entry[u"chartName"].toString(), entry[u"chartVersion"].toString(),
                                   timeFromJson(entry[u"lastDeployed"])});
    }
    return history;
}

} // namespace Pilothouse::Flux
