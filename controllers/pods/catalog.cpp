#include "controllers/pods/catalog.h"

#include "controllers/pods/tokens.h"
#include "controllers/pods/v1/catalogbackend.h"
#include "controllers/pods/v2/resourcebackend.h"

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

Task<Result<>> Catalog::write(Step step, WritePermit permit, StopToken stop)
{
    const std::shared_ptr<Backend> backend = m_backend;
    if (!backend || !m_outcome)
        co_return failure(Error::Kind::Refused, u"Nothing is written while Consul cannot be read."_s);
    Result<> written;
    if (step.target.type == tokenKind)
        written = co_await deleteToken(m_client, step.target, m_settings, permit, stop);
    else
        written = co_await backend->write(step, permit, stop);
    if (written)
        noteWrite(step);
    else if (written.error().httpStatus == 0)
        readSoon();
    co_return written;
}

Task<> Catalog::follow(StopToken stop)
{
    while (!stop.stop_requested()) {
        const auto before = std::tuple(m_outcome, m_tokenOutcome, m_server, isLoading());
        const Instant began = m_clock.steady();
        ++m_readsBegun;
        m_isReadWanted = false;
        m_writtenSinceReadBegan.clear();
        const Result<Holdings> holdings = co_await readAll(stop);
        if (stop.stop_requested())
            co_return;

        const auto took = std::chrono::ceil<Duration>(m_clock.steady() - began);
        m_freshUntil = m_clock.steady() + std::max<Duration>(1s, took * 2);
        m_outcome = holdings.transform([](const Holdings &) {});
        const QList<ObjectId> owners = holdings ? replaceAll(*holdings) : QList<ObjectId>();
        ++m_readsEnded;
        emit changed(owners);
        if (before != std::tuple(m_outcome, m_tokenOutcome, m_server, false))
            emit statusChanged();
        emit readEnded();

        Scope rest(stop);
        rest.stopAfter(m_clock, holdings ? std::max(shortestInterval, took * restPerRead) : shortestInterval);
        co_await until(this, &Catalog::readWanted, [this] { return m_isReadWanted; }, rest.token());
    }
}

Task<Result<>> Catalog::meetServer(StopToken stop)
{
    Result<bool> isV2 = connection().api == Api::V2;
    if (!connection().api)
        isV2 = co_await V2::ResourceBackend::isServed(m_client, stop);
    if (!isV2)
        co_return failure(isV2.error());
    const Server server{*isV2 ? Api::V2 : Api::V1, co_await versionOf(m_client, stop)};
    m_server = server;
    if (*isV2)
        m_backend = std::make_shared<V2::ResourceBackend>(m_client, m_settings, server);
    else
        m_backend = std::make_shared<V1::CatalogBackend>(m_client, m_settings);
    co_return {};
}

Task<Result<Holdings>> Catalog::readAll(StopToken stop)
{
    // After an outage it may be another version.
    if (!m_backend || !m_outcome) {
        if (const Result<> met = co_await meetServer(stop); !met)
            co_return failure(met.error());
    }
    Result<Holdings> holdings = co_await m_backend->read(stop);
    if (!holdings)
        co_return holdings;
    const Result<Holdings> tokens = co_await readTokens(m_client, m_settings, m_server.value_or(Server()).api, stop);
    m_tokenOutcome = tokens.transform([&holdings](const Holdings &found) { holdings->insert(found); });
    co_return holdings;
}

QList<ObjectId> Catalog::replaceAll(Holdings holdings)
{
    QList<ObjectId> owners;
    for (const ObjectId &id : m_holdings.keys()) {
        if (!holdings.contains(id) && !m_writtenSinceReadBegan.contains(id))
            owners += store(id, std::nullopt);
    }
    for (const auto &[id, held] : holdings.asKeyValueRange()) {
        if (!m_writtenSinceReadBegan.contains(id))
            owners += store(id, held);
    }
    return owners;
}

/// Returns whom that concerns.
QList<ObjectId> Catalog::store(const ObjectId &id, const std::optional<Held> &held)
{
    const auto known = m_holdings.constFind(id);
    if (known == m_holdings.cend() ? !held : held == *known)
        return {};
    QList<ObjectId> owners;
    if (held && !held->pod.name.isEmpty())
        owners.append(held->pod);
    if (held && id.type == instanceKind)
        owners.append({catalogNodeKind, {}, id.namespaceName});
    const QList<ObjectId> concerned = m_owners.targetsOf(id) + owners << id;
    m_owners.set(id, owners);
    if (held)
        m_holdings.insert(id, *held);
    else
        m_holdings.remove(id);
    return concerned;
}

void Catalog::noteWrite(const Step &step)
{
    const ObjectId &id = step.target;
    QHash<ObjectId, std::optional<Held>> results{{id, std::nullopt}};
    if (step.verb != Verb::Delete) {
        // A write of the check alone leaves the service as it is.
        QJsonObject body = m_holdings.value(id).body;
        for (const QString &key : step.after.keys())
            body[key] = step.after[key];
        results[id] = m_backend->heldAs(id, body);
    } else if (id.type == workloadKind) {
        results.insert({healthKind, id.namespaceName, id.name}, std::nullopt); // The server removes what it owned.
    }
    QList<ObjectId> owners;
    for (const auto &[written, held] : results.asKeyValueRange()) {
        m_writtenSinceReadBegan.insert(written);
        owners += store(written, held);
    }
    emit changed(owners);
}

} // namespace Pilothouse::Consul
