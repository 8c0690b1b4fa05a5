#include "core/kube/watch/cluster.h"

namespace Pilothouse {
namespace {

/// Each one costs a connection for every store.
constexpr qsizetype maxProjects = 20;

Task<Result<QString>> whoAmI(Client &client, ContextConfig config, StopToken stop)
{
    const auto review = co_await client.selfReview(u"authentication.k8s.io"_s, u"Review"_s, {}, stop);
    if (review)
        co_return review->value(u"status")[u"userInfo"][u"username"].toString(config.userName);
    // Servers before 1.28 lack the review, and some refuse it. The kubeconfig's word has to do.
    if (!failedWith(review, Error::Kind::NotFound) && !failedWith(review, Error::Kind::Forbidden))
        co_return failure(review.error());
    const QString name = config.user.impersonation.user.isEmpty() ? config.userName : config.user.impersonation.user;
    co_return name.isEmpty() ? u"system:anonymous"_s : name;
}

} // namespace

Cluster::Cluster(ContextConfig config, Clock &clock)
    : m_config(std::move(config))
    , m_client(m_config, clock)
    , m_discovery(m_client)
    , m_wakeMonitor(clock)
    , m_knownNamespaces{m_config.namespaceName}
{
    connect(&m_wakeMonitor, &WakeMonitor::disturbed, &m_client, &Client::reconnect);
    const auto identifyAgain = [this] { identify(m_scope.token()); };
    connect(&m_client.authenticator(), &Authenticator::rotated, this, identifyAgain, Qt::QueuedConnection);
}

Cluster::~Cluster()
{
    // Released stores wait for deleteLater(). They must go before the client that they refer to.
    qDeleteAll(findChildren<UntypedStore *>(Qt::FindDirectChildrenOnly));
}

Task<Result<>> Cluster::identify(StopToken stop)
{
    const auto identity = co_await whoAmI(m_client, m_config, stop);
    if (!identity)
        co_return failure(identity.error());
    if (const QString before = std::exchange(m_identity, *identity); !before.isEmpty() && before != m_identity)
        emit identityChanged();
    emit identified();
    co_return {};
}

Task<bool> Cluster::adopt(ContextConfig config, StopToken stop)
{
    if (config.cluster != m_config.cluster || config.user.impersonation != m_config.user.impersonation)
        co_return false;
    if (config.user != m_config.user) {
        Client trial(config, m_client.clock());
        if (co_await whoAmI(trial, config, stop) != m_identity)
            co_return false;
        m_client.authenticator().setUser(config.user);
        m_client.retryNow();
    }
    m_config = config;
    addKnownNamespace(config.namespaceName);
    co_return true;
}

void Cluster::retry()
{
    m_client.authenticator().signIn();
    m_discovery.invalidate();
    m_client.retryNow();
}

Task<Result<QJsonObject>> Cluster::fetch(ObjectId id, StopToken stop)
{
    return fetchAs("application/json", std::move(id), std::move(stop));
}

Task<Result<QJsonObject>> Cluster::fetchMetadata(ObjectId id, StopToken stop)
{
    return fetchAs("application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json", std::move(id),
                   std::move(stop));
}

Task<Result<QJsonObject>> Cluster::fetchAs(QByteArray mediaType, ObjectId id, StopToken stop)
{
    const auto resource = co_await m_discovery.resolve(id.type, stop);
    if (!resource)
        co_return failure(resource.error());
    Request request{resource->objectPath(id)};
    request.accept = mediaType;
    request.priority = Request::Priority::User;
    request.retries = 2;
    co_return co_await m_client.getJson(request, stop);
}

Task<Result<QList<ObjectPtr>>> Cluster::listWith(Query query, ObjectParser parse, StopToken stop)
{
    const Result<ApiResource> resource = co_await m_discovery.resolve(query.type, stop);
    if (!resource)
        co_return failure(resource.error());
    Request request = collectionRequest(*resource, query, false);
    request.retries = 1;
    const Result<ListPage> page = co_await listAll(m_client, request, query.type, parse, stop);
    co_return page.transform([](const ListPage &whole) { return whole.objects; });
}

Task<Result<bool>> Cluster::allows(QString verb, ObjectId id, QString subresource, StopToken stop)
{
    const auto resource = co_await m_discovery.resolve(id.type, stop);
    if (!resource)
        co_return failure(resource.error());
    const QJsonObject attributes{{u"verb"_s, verb},
                                 {u"group"_s, id.type.group},
                                 {u"resource"_s, resource->plural},
                                 {u"subresource"_s, subresource},
                                 {u"namespace"_s, id.namespaceName},
                                 {u"name"_s, id.name}};
    const QJsonObject spec{{u"resourceAttributes"_s, attributes}};
    const auto review = co_await m_client.selfReview(u"authorization.k8s.io"_s, u"AccessReview"_s, spec, stop);
    co_return review.transform([](const QJsonObject &answer) { return answer[u"status"][u"allowed"].toBool(); });
}

QList<std::shared_ptr<UntypedStore>> Cluster::stores() const
{
    QList<std::shared_ptr<UntypedStore>> stores;
    for (const auto &[key, store] : m_stores)
        stores.append(store.lock());
    return stores;
}

void Cluster::addKnownNamespace(const QString &name)
{
    if (!isNamespaceName(name) || m_knownNamespaces.contains(name))
        return;
    m_knownNamespaces.append(name);
    emit knownNamespacesChanged();
}

Task<QStringList> Cluster::fallbackNamespaces(GroupKind type, StopToken stop)
{
    const auto resource = co_await m_discovery.resolve(type, stop);
    if (!resource || !resource->namespaced)
        co_return {};

    QStringList projects;
    const GroupKind project{u"project.openshift.io"_s, u"Project"_s};
    if (const auto api = co_await m_discovery.resolve(project, stop)) {
        const Request request{api->collectionPath({})};
        const auto list = co_await listAll(m_client, request, project, &parseAs<Object>, stop);
        for (const ObjectPtr &object : list.value_or(ListPage()).objects.mid(0, maxProjects))
            projects.append(object->id.name);
    }
    co_return m_knownNamespaces + projects;
}

std::shared_ptr<UntypedStore> Cluster::share(const Query &query, ObjectParser parse)
{
    const std::pair key(query, reinterpret_cast<quintptr>(parse));
    if (const auto running = m_stores.find(key); running != m_stores.end())
        return running->second.lock();

    // The last share may be dropped from inside one of the store's own signals.
    const std::shared_ptr<UntypedStore> store(new UntypedStore(*this, query, parse), [this, key](UntypedStore *unused) {
        m_stores.erase(key);
        unused->stop();
        unused->deleteLater();
    });
    store->setParent(this);
    m_stores.emplace(key, store);
    store->start();
    return store;
}

} // namespace Pilothouse
