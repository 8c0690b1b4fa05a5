#include "tests/support/kmsstandin.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QUrlQuery>
#include <QUuid>

namespace {

std::pair<int, QJsonObject> refusal(int status, const QString &message)
{
    return {status, {{"message", message}}};
}

bool isLegal(const QString &name)
{
    static const QRegularExpression segment("\\A(?!\\.\\.?\\z)[A-Za-z0-9_.-]+\\z");
    return std::ranges::all_of(name.split('/'), [](const QString &part) { return part.contains(segment); });
}

QString orDefault(const QString &environment)
{
    return environment.isEmpty() ? "default" : environment;
}

} // namespace

void KmsStandIn::addClient(const QString &id, const QString &secret, const QString &org)
{
    m_orgs.insert({id, secret}, org);
}

void KmsStandIn::put(const QString &environment, const QString &name, const QString &value)
{
    Entry &entry = m_entries[{environment, name}];
    entry = {value, entry.version + 1};
}

QByteArray KmsStandIn::respond(const Request &request)
{
    const auto [status, body] = request.body.size() > 1 << 20 ? refusal(413, "request too large") : route(request);
    return answer(status, QJsonDocument(body).toJson(QJsonDocument::Compact) + '\n',
                  "Content-Type: application/json\r\n");
}

KmsStandIn::Reply KmsStandIn::route(const Request &request)
{
    const QUrl url = QUrl::fromEncoded(request.target);
    const QString path = url.path(QUrl::FullyDecoded);
    const QJsonObject body = QJsonDocument::fromJson(request.body).object();
    if (request.method == "GET" && (path == "/healthz" || path == "/v1/kms/health"))
        return {200, {{"service", "kms"}, {"status", "ok"}, {"version", "stand-in"}}};
    if (request.method == "POST" && path == "/v1/kms/auth/login")
        return logIn(body);

    static const QRegularExpression secrets("\\A/v1/kms/orgs/([^/]+)/secrets(?:/(.*))?\\z");
    const QRegularExpressionMatch match = secrets.match(path);
    const QByteArray authorization = request.headers.value("authorization");
    if (!match.hasMatch())
        return refusal(404, "not found");
    if (!m_tokens.contains(authorization))
        return refusal(401, "unauthorized");
    if (m_tokens.value(authorization) != match.captured(1))
        return refusal(403, "org claim does not match URL");
    if (!match.hasCaptured(2))
        return request.method == "POST" ? create(body) : refusal(405, "method not allowed");
    const QString asked = QUrlQuery(url.query().replace('+', ' ')).queryItemValue("env", QUrl::FullyDecoded);
    return access(request, match.captured(2), orDefault(body["env"].toString(asked)));
}

KmsStandIn::Reply KmsStandIn::logIn(const QJsonObject &body)
{
    const std::pair client(body["clientId"].toString(), body["clientSecret"].toString());
    if (client.first.isEmpty() || client.second.isEmpty())
        return {400, {{"message", "clientId and clientSecret required"}, {"statusCode", 400}}};
    if (!m_orgs.contains(client))
        return {401, {{"message", "invalid credentials"}, {"statusCode", 401}}};
    const QByteArray token = QUuid::createUuid().toByteArray(QUuid::Id128);
    m_tokens.insert("Bearer " + token, m_orgs.value(client));
    return {200, {{"accessToken", QString(token)}, {"expiresIn", tokenLifetime}, {"tokenType", "Bearer"}}};
}

KmsStandIn::Reply KmsStandIn::create(const QJsonObject &body)
{
    const QString name = body["path"].toString() + '/' + body["name"].toString();
    const QString environment = orDefault(body["env"].toString());
    if (body["name"].toString().isEmpty())
        return refusal(400, "name and value required");
    if (!isLegal(name))
        return refusal(400, "invalid path or name");
    put(environment, name, body["value"].toString());
    return {201, {{"ok", true}, {"version", m_entries.value({environment, name}).version}}};
}

KmsStandIn::Reply KmsStandIn::access(const Request &request, const QString &name, const QString &environment)
{
    if (!name.contains('/'))
        return refusal(400, "path and name required");
    if (!isLegal(name))
        return refusal(400, "invalid path");
    const Entry entry = m_entries.value({environment, name});
    if (entry.version == 0)
        return refusal(404, "not found");
    if (request.method == "GET")
        return {200, {{"secret", QJsonObject{{"value", entry.value}}}, {"version", entry.version}}};
    if (request.method != "DELETE")
        return refusal(405, "method not allowed");
    m_entries.remove({environment, name});
    return {200, {{"ok", true}}};
}
