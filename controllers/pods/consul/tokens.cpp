#include "controllers/pods/consul/tokens.h"

#include "controllers/pods/mesh/annotations.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse::Consul {

std::optional<Login> parseLogin(const QString &description)
{
    const qsizetype end = description.lastIndexOf(u'}');
    const qsizetype start = end < 2 ? -1 : description.lastIndexOf(u'{', end - 2);
    if (start < 0)
        return std::nullopt;
    const QJsonDocument metadata = QJsonDocument::fromJson(description.sliced(start, end - start + 1).toUtf8());
    // A bare name could be from any namespace.
    const QString path = metadata[u"pod"].toString();
    const ObjectId pod{podKind, path.section(u'/', 0, 0), path.section(u'/', 1)};
    if (!isNamespaceName(pod.namespaceName) || !isObjectName(pod.name))
        return std::nullopt;
    return Login{pod, metadata[u"pod-uid"].toString()};
}

Task<Result<Registrations>> readTokens(Client &client, Settings settings, Api api, StopToken stop)
{
    const bool hasMethod = !settings.authMethod.isEmpty();
    Request request = requestWith("GET", {u"v1"_s, u"acl"_s, u"tokens"_s});
    // With mirroring the method is in the default namespace, and its tokens are in the others.
    request.query = {{u"authmethod"_s, settings.authMethod}, {u"partition"_s, settings.partition}};
    if (settings.hasNamespaces && settings.mirrorsNamespaces)
        request.query.append({{u"ns"_s, u"*"_s}, {u"authmethod-ns"_s, hasMethod ? u"default"_s : QString()}});
    else if (settings.hasNamespaces)
        request.query.emplaceBack(u"ns"_s, settings.consulNamespaceFor({}));
    const Result<QJsonDocument> list = co_await client.get(request, stop);
    if (!list && list.error().httpStatus == 401)
        co_return Registrations(); // ACLs are off.
    if (!list)
        co_return failure(list.error());

    Registrations tokens;
    for (const QJsonValue token : list->array()) {
        const std::optional<Login> login = parseLogin(token[u"Description"].toString());
        const bool isASidecars = api == Api::V2 || token[u"ServiceIdentities"].toArray().size() == 1;
        const QString method = token[u"AuthMethod"].toString();
        if (!login || !isASidecars || method.isEmpty())
            continue;
        if (hasMethod ? method != settings.authMethod : login->uid.isEmpty())
            continue;
        const QString home = settings.hasNamespaces ? settings.consulNamespaceFor(login->pod.namespaceName) : QString();
        if (home.isEmpty() || token[u"Namespace"].toString(home) == home) {
            const QJsonObject body{{u"Description"_s, token[u"Description"]}, {u"CreateTime"_s, token[u"CreateTime"]}};
            tokens.insert({tokenKind, home, token[u"AccessorID"].toString()}, {body, login->pod, login->uid});
        }
    }
    co_return tokens;
}

Task<Result<>> deleteToken(Client &client, ObjectId token, Settings settings, WritePermit permit, StopToken stop)
{
    Request request = requestWith("DELETE", {u"v1"_s, u"acl"_s, u"token"_s, token.name});
    request.query = {{u"ns"_s, token.namespaceName}, {u"partition"_s, settings.partition}};
    const Result<> deleted = co_await client.write(request, permit, stop);
    co_return !deleted && deleted.error().httpStatus == 404 ? Result<>() : deleted;
}

} // namespace Pilothouse::Consul
