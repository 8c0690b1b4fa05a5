#include "controllers/pods/consul/consulclient.h"

#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QJsonArray>

namespace Pilothouse::Consul {
namespace {

/// Consul allows one address 200 connections, and others may share ours.
constexpr int maxInFlight = 8;

/// A transaction answers 409 to any fault, and says in its body which.
QString complaintIn(const QByteArray &body)
{
    const QJsonValue fault = QJsonDocument::fromJson(body)[u"Errors"][0][u"What"];
    return fault.isString() ? fault.toString() : QString::fromUtf8(body);
}

Error errorFor(const Response &response, const Credentials &credentials)
{
    const Secrecy secrecy{{}, {QString::fromUtf8(credentials.authorization)}};
    const QString said = secrecy.forDisplay(complaintIn(response.body).left(4096));
    const QString detail = said.trimmed().isEmpty() ? u"."_s : u": "_s + oneLine(said, 300);
    Error error{Error::Kind::Failed, u"Consul answered %1"_s.arg(response.status) + detail};
    error.httpStatus = response.status;
    if (response.status == 403 || (response.status == 409 && said.contains(u"Permission denied"))) {
        error.kind = Error::Kind::Forbidden;
        error.advice = u"Check the token in CONSUL_HTTP_TOKEN or the token file."_s;
    } else if (response.status == 409) {
        error.kind = Error::Kind::Conflict;
    } else if (response.status == 429 || response.status > 500) {
        error.kind = Error::Kind::Unreachable;
    }
    return error;
}

} // namespace

Client::Client(Connection connection, Clock &clock)
    : m_connection(std::move(connection))
    , m_clock(clock)
{
}

Task<Result<QJsonDocument>> Client::get(Request request, StopToken stop)
{
    const Result<Response> response = co_await send(request, std::nullopt, stop);
    if (!response)
        co_return failure(response.error());
    if (response->headers.value("X-Consul-Results-Filtered-By-ACLs") == "true")
        co_return failure(Error::Kind::Forbidden, u"Consul hides part of its catalog from this token."_s);
    const auto parse = [body = response->body] { return QJsonDocument::fromJson(body); };
    const std::optional<QJsonDocument> document = co_await onWorker(parse, stop);
    if (!document)
        co_return cancelled();
    if (document->isNull() && response->body.trimmed() != "null")
        co_return failure(Error::Kind::Rejected,
                          u"The answer is not JSON. Is that the address of Consul's HTTP API?"_s);
    co_return *document;
}

Task<Result<bool>> Client::mayReadAll(QStringList resources, StopToken stop)
{
    QJsonArray questions;
    for (const QString &resource : std::as_const(resources)) {
        questions.append(QJsonObject{{u"Resource"_s, resource.section(u'/', 0, 0)},
                                     {u"Segment"_s, resource.section(u'/', 1)},
                                     {u"Access"_s, u"read"_s}});
    }
    Request request = requestWith("POST", {u"v1"_s, u"internal"_s, u"acl"_s, u"authorize"_s});
    request.body = QJsonDocument(questions).toJson(QJsonDocument::Compact);
    const Result<Response> response = co_await send(request, std::nullopt, stop);
    // 401 is how an older server says that it has no ACLs. One without this route marks what it hides.
    if (!response && (response.error().httpStatus == 401 || response.error().httpStatus == 404))
        co_return true;
    co_return response.transform([&resources](const Response &reply) {
        const QJsonArray answers = QJsonDocument::fromJson(reply.body).array();
        const auto allows = [](const QJsonValue &answer) { return answer[u"Allow"].toBool(); };
        return std::count_if(answers.begin(), answers.end(), allows) == resources.size();
    });
}

Task<Result<>> Client::write(Request request, WritePermit permit, StopToken stop)
{
    if (permit.isDryRun())
        co_return failure(Error::Kind::Refused, u"Consul has no dry run."_s);
    const Result<Response> response = co_await send(request, permit, stop);
    co_return response.transform([](const Response &) {});
}

Task<Result<Response>> Client::send(Request request, std::optional<WritePermit> permit, StopToken stop)
{
    if (!m_transport) {
        const Result<ContextConfig> server = m_connection.server();
        if (!server)
            co_return failure(server.error());
        m_transport = std::make_unique<Transport>(*server);
    }
    const Result<Credentials> credentials = m_connection.credentials();
    if (!credentials)
        co_return failure(credentials.error());
    if (!co_await until(this, &Client::slotFreed, [this] { return m_inFlight < maxInFlight; }, stop))
        co_return cancelled();
    if (const Result<> permitted = permit ? permit->check() : Result<>(); !permitted)
        co_return failure(permitted.error());

    ++m_inFlight;
    const Result<Response> response = co_await exchange(request, *credentials, stop);
    --m_inFlight;
    emit slotFreed();
    if (response && response->status / 100 != 2)
        co_return failure(errorFor(*response, *credentials));
    co_return response;
}

Task<Result<Response>> Client::exchange(Request request, Credentials credentials, StopToken stop)
{
    // The transport's advice is about kubeconfigs, and is dropped.
    const auto started = m_transport->start(request, credentials);
    if (!started)
        co_return failure(started.error().kind, started.error().message);
    Scope deadline(stop);
    deadline.stopAfter(m_clock, request.timeout);
    const Result<Response> response = co_await (*started)->finish(deadline.token());
    if (response)
        co_return response;

    Error error{response.error().kind, response.error().message};
    if (deadline.timedOut()) {
        m_transport->forgetIdleConnections();
        error = {Error::Kind::Timeout, u"Consul did not answer within %1."_s.arg(shortDuration(request.timeout))};
    }
    const bool isWrite = request.method == "PUT" || request.method == "DELETE";
    if (isWrite && (deadline.token().stop_requested() || (*started)->wasCutOff()))
        error.kind = Error::Kind::UnknownOutcome;
    co_return failure(error);
}

Request requestWith(const QByteArray &method, const QStringList &path, const QJsonObject &body)
{
    Request request{path};
    request.method = method;
    request.timeout = 15s;
    if (!body.isEmpty())
        request.body = QJsonDocument(body).toJson(QJsonDocument::Compact);
    return request;
}

} // namespace Pilothouse::Consul
