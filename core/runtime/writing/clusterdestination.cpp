#include "core/runtime/writing/clusterdestination.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse {
namespace {

QJsonObject preconditionsOf(const Step &step)
{
    QJsonObject preconditions;
    if (!step.precondition.uid.isEmpty())
        preconditions[u"uid"] = step.precondition.uid;
    if (!step.precondition.resourceVersion.isEmpty())
        preconditions[u"resourceVersion"] = step.precondition.resourceVersion;
    return preconditions;
}

QJsonObject bodyFor(const Step &step, const ApiResource &resource, bool dryRun)
{
    const QJsonObject preconditions = preconditionsOf(step);
    if (step.verb == Verb::Delete) {
        QJsonObject options{{u"propagationPolicy"_s, u"Background"_s}, {u"preconditions"_s, preconditions}};
        // With a body the server ignores the query, and would really delete.
        if (dryRun)
            options[u"dryRun"] = QJsonArray{u"All"_s};
        return options;
    }

    QJsonObject body = step.body;
    if (body.isEmpty())
        body = step.verb == Verb::Patch ? mergePatch(step.before, step.after) : step.after;
    for (const QString &key : preconditions.keys())
        setField(body, {u"metadata"_s, key}, preconditions[key]);
    if (step.verb != Verb::Patch) {
        body[u"apiVersion"] = resource.apiVersion();
        body[u"kind"] = step.target.type.kind;
        setField(body, {u"metadata"_s, u"name"_s}, step.target.name);
    }
    return body;
}

Request requestFor(const Step &step, ApiResource resource, bool dryRun)
{
    if (step.body.contains(u"apiVersion"))
        resource.version = step.body[u"apiVersion"].toString().section(u'/', -1);
    Request request{resource.objectPath(step.target)};
    request.impersonate = step.impersonate;
    request.priority = Request::Priority::User;
    request.body = QJsonDocument(bodyFor(step, resource, dryRun)).toJson(QJsonDocument::Compact);
    request.query = {{u"fieldManager"_s, step.fieldManager}, {u"dryRun"_s, dryRun ? u"All"_s : QString()}};
    if (!step.subresource.isEmpty())
        request.path.append(step.subresource);

    switch (step.verb) {
    case Verb::Create:
        request.method = "POST";
        request.path = resource.collectionPath(step.target.namespaceName);
        break;
    case Verb::Update:
        request.method = "PUT";
        break;
    case Verb::Patch:
        request.method = "PATCH";
        request.contentType = "application/merge-patch+json";
        break;
    case Verb::Apply:
        request.method = "PATCH";
        request.contentType = "application/apply-patch+yaml";
        request.query.emplaceBack(u"force"_s, step.force ? u"true"_s : QString());
        break;
    case Verb::Delete:
        request.method = "DELETE";
        break;
    case Verb::Exec:
        break;
    }
    return request;
}

/// A version that is no longer served answers 404 too, but names no object.
template<typename T>
bool isAbsent(const Step &step, const Result<T> &answer)
{
    return failedWith(answer, Error::Kind::NotFound)
           && answer.error().message.contains(u"\"%1\" not found"_s.arg(step.target.name));
}

/// Whether \a live, read after a lost reply, shows that the step was stored.
bool tookEffect(const Step &step, const Result<QJsonObject> &live)
{
    if (!live)
        return step.verb == Verb::Delete && isAbsent(step, live);
    if (step.verb == Verb::Delete) {
        const Object object(step.target.type, *live);
        return object.deleting || object.uid != step.precondition.uid;
    }
    const auto isStored = [&live](const FieldChange &change) { return fieldAt(*live, change.path) == change.after; };
    return step.body.isEmpty() && std::ranges::all_of(changedFields(step.before, step.after), isStored);
}

Result<WriteReply> replyFrom(const Step &step, const Result<Response> &response)
{
    if (step.verb == Verb::Delete && isAbsent(step, response))
        return WriteReply();
    const Result<QJsonObject> object = response.and_then(&Response::json);
    if (!object)
        return failure(object.error());
    // A deletion is answered with the object even when it is gone; only finalizers or a grace period keep it.
    const bool isGone = step.verb == Verb::Delete && !Object(step.target.type, *object).deleting;
    return WriteReply{isGone ? QJsonObject() : *object, response->warnings()};
}

} // namespace

ClusterDestination::ClusterDestination(Cluster &cluster)
    : m_cluster(cluster)
{
}

Destination::Address ClusterDestination::address() const
{
    return {m_cluster.config().name, m_cluster.config().server.toString(), m_cluster.identity()};
}

Task<Result<WriteReply>> ClusterDestination::write(Step step, WritePermit permit, StopToken stop)
{
    if (step.verb == Verb::Delete && step.precondition.uid.isEmpty())
        co_return failure(Error::Kind::Refused, u"%1 is not deleted without its UID."_s.arg(step.target.text()));
    const auto resource = co_await m_cluster.discovery().resolve(step.target.type, stop);
    if (!resource)
        co_return failure(resource.error());
    const Request request = requestFor(step, *resource, permit.isDryRun());
    if (permit.isDryRun())
        co_return replyFrom(step, co_await m_cluster.client().write(request, permit, stop));

    const auto stores = m_cluster.stores();
    for (const auto &store : stores)
        store->beginWrite(step.target);
    Result<WriteReply> reply = replyFrom(step, co_await m_cluster.client().write(request, permit, stop));
    QJsonObject current = reply.value_or(WriteReply()).object;
    if (failedWith(reply, Error::Kind::UnknownOutcome) || failedWith(reply, Error::Kind::Conflict)) {
        // Read it back, so that whoever tries again starts from what is really stored.
        const auto live = co_await m_cluster.fetch(step.target, stop);
        current = live.value_or(QJsonObject());
        if (failedWith(reply, Error::Kind::UnknownOutcome) && tookEffect(step, live))
            reply = WriteReply{current};
    }
    const bool isGone = reply && current.isEmpty();
    // The reply to that is a Scale, and not the object.
    if (step.subresource == u"scale")
        current = {};
    for (const auto &store : stores)
        store->endWrite(step.target, current, isGone);
    if (step.target.type == crdKind)
        m_cluster.discovery().invalidate();
    co_return reply;
}

} // namespace Pilothouse
