#include "core/incidents/investigator.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Incidents {
namespace {

constexpr qsizetype maxFollowed = 50;
constexpr qsizetype maxLookedUp = 100;

/// The key of \a id that kubelet could not find; empty if it names none.
QString keyLackedIn(const ObjectId &id, const QString &trouble)
{
    static const QRegularExpression complaint(uR"(couldn't find key (\S+) in (\w+) ([^\s)]+))"_s);
    const QRegularExpressionMatch match = complaint.match(trouble);
    return match.captured(2) == id.type.kind && match.captured(3) == id.path() ? match.captured(1) : QString();
}

bool isSaidToBeMissing(const ObjectId &id, const QString &trouble)
{
    return trouble.contains(u"%1 \"%2\" not found"_s.arg(id.type.kind.toLower(), id.name));
}

} // namespace

Task<Result<QList<ConsumerPtr>>> listConsumers(Cluster *cluster, Query query, StopToken stop)
{
    const Result<ApiResource> resource = co_await cluster->discovery().resolve(query.type, stop);
    if (!resource)
        co_return failure(resource.error());
    Request request = collectionRequest(*resource, query, false);
    request.retries = 1;
    const Result<ListPage> list = co_await listAll(cluster->client(), request, query.type, &parseAs<Consumer>, stop);
    if (!list)
        co_return failure(list.error());
    QList<ConsumerPtr> consumers;
    for (const ObjectPtr &object : list->objects)
        consumers.append(std::static_pointer_cast<const Consumer>(object));
    co_return consumers;
}

Investigator::Investigator(Cluster &cluster)
    : m_cluster(cluster)
{
}

void Investigator::forget()
{
    m_followed.clear();
    m_examined.clear();
    m_isMissing.clear();
}

Task<QList<Statement>> Investigator::followDown(UnreadyFinder findUnready, Node row, StopToken stop)
{
    if (const auto [message, found] = m_followed.value(row.id);
        message == row.message || m_followed.size() > maxFollowed)
        co_return QList(found);
    const QList<Node> unready = co_await findUnready(row.id, stop);
    QList<Statement> statements;
    Statement waiter{{row.id, State::Skipped}};
    for (const Node &node : unready) {
        statements += co_await examine(node, stop);
        waiter.links.append({node.id, Link::Kind::Health, true});
    }
    statements.append(waiter);
    m_followed.insert(row.id, {row.message, statements});
    co_return statements;
}

Task<QList<Statement>> Investigator::examine(Node verdict, StopToken stop)
{
    if (const auto [message, found] = m_examined.value(verdict.id); message == verdict.message && !found.isEmpty())
        co_return QList(found);
    const Result<QJsonObject> json = co_await m_cluster.fetch(verdict.id, stop);
    const auto object = std::make_shared<const Consumer>(verdict.id.type, json.value_or(QJsonObject()));
    if (json && verdict.id.type == podKind)
        co_return co_await examinePod(object, stop);

    QList<Statement> statements{{verdict, {}, object->uid}};
    if (!object->trouble.isEmpty())
        statements.first() = {{verdict.id, State::Failed, object->trouble}, {}, object->uid};
    Result<QList<ConsumerPtr>> pods;
    if (const Query query{podKind, verdict.id.namespaceName, object->selector}; !object->selector.isEmpty())
        pods = co_await listConsumers(&m_cluster, query, stop);
    for (const ConsumerPtr &pod : pods.value_or(QList<ConsumerPtr>())) {
        if (pod->trouble.isEmpty() || pod->deleting || !pod->makers.contains(verdict.id))
            continue;
        statements += co_await examinePod(pod, stop);
        statements.first().links.append({pod->id, Link::Kind::Health, true});
    }
    if (Statement &own = statements.first(); !own.links.isEmpty()) {
        own.message = own.state == State::Failed ? own.message : u"Some of its pods are not ready."_s;
        own.state = State::Blocked;
    }
    m_examined.insert(verdict.id, {verdict.message, statements});
    co_return statements;
}

Task<QList<Statement>> Investigator::examinePod(ConsumerPtr pod, StopToken stop)
{
    QList<Statement> statements{{{pod->id, State::Failed, pod->trouble}, {}, pod->uid}};
    if (pod->trouble.isEmpty())
        statements.first() = {{pod->id, State::Ready, u"It is ready, or has succeeded."_s}, {}, pod->uid};
    for (const ObjectId &id : pod->awaited) {
        if (const QString key = keyLackedIn(id, pod->trouble); !key.isEmpty())
            statements.append(
                Statement{{id, State::Failed, u"%1 %2 has no key %3."_s.arg(id.type.kind, id.path(), key)}});
        else if (!(co_await isMissing(id, stop)).value_or(isSaidToBeMissing(id, pod->trouble)))
            continue;
        statements.first().state = State::Blocked;
        statements.first().links.append({id, Link::Kind::Uses, true});
    }
    co_return statements;
}

Task<std::optional<bool>> Investigator::isMissing(ObjectId id, StopToken stop)
{
    if (!m_isMissing.contains(id) && m_isMissing.size() < maxLookedUp) {
        const Query query{id.type, id.namespaceName, {}, fieldEquals(u"metadata.name"_s, id.name), true};
        const Result<QList<ConsumerPtr>> found = co_await listConsumers(&m_cluster, query, stop);
        m_isMissing.insert(id, found ? std::optional(found->isEmpty()) : std::nullopt);
    }
    co_return m_isMissing.value(id);
}

} // namespace Pilothouse::Incidents
