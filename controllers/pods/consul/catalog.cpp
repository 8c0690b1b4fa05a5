#include "controllers/pods/consul/catalog.h"

#include "controllers/pods/consul/catalogbackend.h"
#include "controllers/pods/consul/resourcebackend.h"
#include "controllers/pods/consul/tokens.h"

namespace Pilothouse::Consul {
namespace {

constexpr Duration shortestInterval = 5s;
/// A large catalog is read less often, so that we keep its server busy for at most a tenth of the time.
constexpr int restPerRead = 10;

Task<QVersionNumber> versionOf(Client &client, StopToken stop)
{
    const Request self = requestWith("GET", {u"v1"_s, u"agent"_s, u"self"_s});
    if (const Result<QJsonDocument> agent = co_await client.get(self, stop))
        co_return QVersionNumber::fromString((*agent)[u"Config"][u"Version"].toString());
    // That needs agent:read, and this only service:read.
    const Request servers = requestWith("GET", {u"v1"_s, u"catalog"_s, u"service"_s, u"consul"_s});
    const QJsonDocument list = (co_await client.get(servers, stop)).value_or(QJsonDocument());
    co_return QVersionNumber::fromString(list[0][u"ServiceMeta"][u"version"].toString());
}

} // namespace

Catalog::Catalog(const Connection &connection, Settings settings, Clock &clock)
    : m_client(connection, clock)
    , m_settings(std::move(settings))
    , m_clock(clock)
{
    follow(m_scope.token());
}

void Catalog::readSoon()
{
    m_isReadWanted = true;
    emit readWanted();
}

Task<> Catalog::freshen(StopToken stop)
{
    if (m_clock.steady() < m_freshUntil)
        co_return;
    const int wanted = m_readsBegun + 1;
    readSoon();
    co_await until(this, &Catalog::readEnded, [this, wanted] { return m_readsEnded >= wanted; }, stop);
}

Task<Result<>> Catalog::askAbout(QStringList resources, StopToken stop)
{
    for (const QString &resource : std::as_const(resources)) {
        if (m_rights.contains(resource) && m_clock.steady() < m_rights.value(resource).expiry)
            continue;
        const QStringList question{resource};
        const Result<bool> mayRead = co_await m_client.mayReadAll(question, stop);
        if (!mayRead)
            co_return failure(mayRead.error());
        m_rights.insert(resource, {!*mayRead, m_clock.steady() + 1min});
    }
    co_return {};
}

Task<Result<>> Catalog::write(Step step, WritePermit permit, StopToken stop)
{
    if (!m_backend || !m_outcome)
        co_return failure(Error::Kind::Refused, u"Nothing is written while Consul cannot be read."_s);
    Result<> written;
    if (step.target.type == tokenKind)
        written = co_await deleteToken(m_client, step.target, m_settings, permit, stop);
    else
        written = co_await writeIfUnchanged(step, permit, stop);
    if (written)
        noteWrite(step);
    else if (written.error().httpStatus == 0)
        readSoon();
    co_return written;
}

Task<Result<>> Catalog::writeIfUnchanged(Step step, WritePermit permit, StopToken stop)
{
    const std::shared_ptr<Backend> backend = m_backend;
    const Result<Current> current = co_await backend->readOne(step.target, stop);
    if (!current)
        co_return failure(current.error());
    const std::optional<Held> &held = current->held;
    const bool isRemoval = step.verb == Verb::Delete;
    if (!held && isRemoval)
        co_return {};
    if ((held ? held->fingerprint() : QString()) == step.precondition.resourceVersion)
        co_return co_await backend->write(step, *current, permit, stop);

    noteNews({{step.target, held}});
    // After a conflict a run plans again, and its leave to delete goes by the id, which is now another pod's.
    if (isRemoval && held && held->podUid != step.precondition.uid)
        co_return failure(Error::Kind::Refused, u"%1 belongs to another pod now, and stays."_s.arg(step.target.name));
    co_return failure(Error::Kind::Conflict, u"%1 has changed in Consul since it was read."_s.arg(step.target.name));
}

Task<> Catalog::follow(StopToken stop)
{
    while (!stop.stop_requested()) {
        const auto before = std::tuple(m_outcome, m_tokenOutcome, m_server, isLoading());
        const Instant began = m_clock.steady();
        ++m_readsBegun;
        m_isReadWanted = false;
        m_newerThanRead.clear();
        const Result<Registrations> registrations = co_await readAll(stop);
        if (stop.stop_requested())
            co_return;

        const auto took = std::chrono::ceil<Duration>(m_clock.steady() - began);
        m_freshUntil = m_clock.steady() + std::max<Duration>(1s, took * 2);
        m_outcome = registrations.transform([](const Registrations &) {});
        const QList<ObjectId> owners = registrations ? replaceAll(*registrations) : QList<ObjectId>();
        ++m_readsEnded;
        emit changed(owners);
        if (before != std::tuple(m_outcome, m_tokenOutcome, m_server, false))
            emit statusChanged();
        emit readEnded();

        Scope rest(stop);
        rest.stopAfter(m_clock, registrations ? std::max(shortestInterval, took * restPerRead) : shortestInterval);
        co_await until(this, &Catalog::readWanted, [this] { return m_isReadWanted; }, rest.token());
    }
}

Task<Result<Api>> Catalog::findApi(StopToken stop)
{
    if (const std::optional<Api> chosen = connection().api)
        co_return *chosen;
    const Result<bool> isV1 = co_await V1::CatalogBackend::isServed(m_client, stop);
    if (!isV1 || *isV1)
        co_return isV1.transform([](bool) { return Api::V1; });
    // If it serves neither, reading the V1 catalog gives the better error.
    const Result<bool> isV2 = co_await V2::ResourceBackend::isServed(m_client, stop);
    co_return isV2.transform([](bool isServed) { return isServed ? Api::V2 : Api::V1; });
}

Task<Result<>> Catalog::meetServer(StopToken stop)
{
    const Result<Api> api = co_await findApi(stop);
    if (!api)
        co_return failure(api.error());
    const Server server{*api, co_await versionOf(m_client, stop)};
    m_server = server;
    if (server.api == Api::V2)
        m_backend = std::make_shared<V2::ResourceBackend>(m_client, m_settings, server);
    else
        m_backend = std::make_shared<V1::CatalogBackend>(m_client, m_settings);
    co_return {};
}

Task<Result<Registrations>> Catalog::readAll(StopToken stop)
{
    // After an outage it may be another version.
    if (!m_backend || !m_outcome) {
        if (const Result<> met = co_await meetServer(stop); !met)
            co_return failure(met.error());
    }
    Result<Registrations> registrations = co_await m_backend->read(stop);
    if (!registrations)
        co_return registrations;
    const Result<Registrations> tokens =
        co_await readTokens(m_client, m_settings, m_server.value_or(Server()).api, stop);
    m_tokenOutcome = tokens.transform([&registrations](const Registrations &found) { registrations->insert(found); });
    co_return registrations;
}

QList<ObjectId> Catalog::replaceAll(Registrations registrations)
{
    QList<ObjectId> owners;
    for (const ObjectId &id : m_registrations.keys()) {
        if (!registrations.contains(id) && !m_newerThanRead.contains(id))
            owners += store(id, std::nullopt);
    }
    for (const auto &[id, held] : registrations.asKeyValueRange()) {
        if (!m_newerThanRead.contains(id))
            owners += store(id, held);
    }
    return owners;
}

/// Returns whom that concerns.
QList<ObjectId> Catalog::store(const ObjectId &id, const std::optional<Held> &held)
{
    const auto known = m_registrations.constFind(id);
    if (known == m_registrations.cend() ? !held : held == *known)
        return {};
    QList<ObjectId> owners;
    if (held && !held->pod.name.isEmpty())
        owners.append(held->pod);
    const QList<ObjectId> concerned = m_owners.targetsOf(id) + owners << id;
    m_owners.set(id, owners);
    if (held)
        m_registrations.insert(id, *held);
    else
        m_registrations.remove(id);
    return concerned;
}

void Catalog::noteWrite(const Step &step)
{
    const ObjectId &id = step.target;
    QHash<ObjectId, std::optional<Held>> results{{id, std::nullopt}};
    if (step.verb != Verb::Delete) {
        // A write of the check alone leaves the service as it is.
        QJsonObject body = m_registrations.value(id).body;
        for (const QString &key : step.after.keys())
            body[key] = step.after[key];
        results[id] = m_backend->heldAs(id, body);
    } else if (id.type == workloadKind) {
        results.insert({healthKind, id.namespaceName, id.name}, std::nullopt); // The server removes what it owned.
    }
    noteNews(results);
}

void Catalog::noteNews(const QHash<ObjectId, std::optional<Held>> &entries)
{
    QList<ObjectId> owners;
    for (const auto &[id, held] : entries.asKeyValueRange()) {
        m_newerThanRead.insert(id);
        owners += store(id, held);
    }
    emit changed(owners);
}

} // namespace Pilothouse::Consul
