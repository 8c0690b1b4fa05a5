#include "tests/support/consulstandin.h"

#include "tests/support/resourcerules.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QUuid>

namespace {

QByteArray json(const auto &value)
{
    return HttpStandIn::answer(200, QJsonDocument(value).toJson(), "Content-Type: application/json\r\n");
}

QByteArray invalid(const QString &message)
{
    return HttpStandIn::answer(400, message.toUtf8());
}

} // namespace

void ConsulStandIn::addToken(const QString &accessor, const QString &description)
{
    tokens[accessor] = {{"AccessorID", accessor},
                        {"SecretID", "marker-login-secret"},
                        {"Description", description},
                        {"AuthMethod", "k8s"}};
}

QStringList ConsulStandIn::takeWrites()
{
    QStringList writes;
    for (const QString &line : takeRequests()) {
        if (line.startsWith("PUT") || line.startsWith("DELETE"))
            writes.append(line.section(' ', 0, 0) + ' ' + line.section('?', 0, 0).section('/', -2));
    }
    return writes;
}

QByteArray ConsulStandIn::respond(const Request &request)
{
    if (request.headers.value("x-consul-token") != token)
        return answer(403, "ACL not found");
    const QUrl url = QUrl::fromEncoded(request.target);
    const QUrlQuery query(url);
    const QStringList path = url.path().split('/').sliced(1);
    if (path.first() != "api")
        return serveAgent(request, path, query);

    const QString type = path.mid(1, 3).join('.');
    const QStringList types{"catalog.v2beta1.workload", "catalog.v2beta1.healthstatus", "mesh.v2beta1.destinations",
                            "mesh.v2beta1.proxyconfiguration"};
    if (!types.contains(type))
        return answer(404, "");
    const auto tenancyPart = [&query](const QString &key) {
        return query.hasQueryItem(key) ? query.queryItemValue(key, QUrl::FullyDecoded) : "default";
    };
    const Address address{tenancyPart("partition"), tenancyPart("namespace"), path.at(3), path.value(4)};
    if (path.size() == 4)
        return request.method == "GET" ? list(address, query.queryItemValue("name_prefix")) : answer(405, "");
    if (!isResourceName(address.name) || !isResourceName(address.partition) || !isResourceName(address.namespaceName))
        return invalid("resource.id.name invalid: " + address.key());
    const QString wanted = query.queryItemValue("version");
    if (!wanted.isEmpty() && resources.contains(address.key()) && resources[address.key()].value("version") != wanted)
        return answer(409, "CAS operation failed because the given version doesn't match what is stored");
    if (request.method == "PUT")
        return write(address, QJsonDocument::fromJson(request.body).object());
    if (request.method == "DELETE")
        return remove(address);
    return resources.contains(address.key()) ? json(resources[address.key()]) : answer(404, "resource not found");
}

QByteArray ConsulStandIn::serveAgent(const Request &request, const QStringList &path, const QUrlQuery &query)
{
    const QString route = request.method + ' ' + path.mid(1, 2).join('/');
    if (route == "GET agent/self")
        return json(QJsonObject{{"Config", QJsonObject{{"Version", version}}}});
    if (path.value(1) == "catalog" || path.value(1) == "health")
        return hasV2Catalog ? invalid("the catalog is disabled") : json(QJsonArray());
    if (route == "POST internal/acl") {
        QJsonArray answers;
        for (const QJsonValue question : QJsonDocument::fromJson(request.body).array())
            answers.append(QJsonObject{{"Resource", question["Resource"]}, {"Allow", true}});
        return json(answers);
    }
    if (route == "DELETE acl/token")
        return tokens.remove(path.last()) > 0 ? answer(200, "true") : answer(404, "Cannot find token to delete");
    if (route != "GET acl/tokens")
        return answer(404, "");
    QJsonArray listed;
    for (const QJsonObject &one : std::as_const(tokens)) {
        if (!query.hasQueryItem("authmethod") || one["AuthMethod"] == query.queryItemValue("authmethod"))
            listed.append(one);
    }
    return json(listed);
}

QByteArray ConsulStandIn::list(const Address &address, const QString &prefix) const
{
    QJsonArray found;
    for (const auto &[key, resource] : resources.asKeyValueRange()) {
        const QStringList parts = key.split('/');
        if (parts[0] == address.partition && (address.namespaceName == "*" || parts[1] == address.namespaceName)
            && parts[2] == address.kind && parts[3].startsWith(prefix))
            found.append(resource);
    }
    return json(QJsonObject{{"resources", found}});
}

QByteArray ConsulStandIn::write(const Address &address, const QJsonObject &body)
{
    QJsonObject data = body["data"].toObject();
    if (const QStringList faults = faultsInResource(address.kind, data, version.startsWith("1.17")); !faults.isEmpty())
        return invalid(faults.join("; "));
    if (body.contains("status"))
        return invalid("status can only be set with WriteStatus");
    if (!tenancies.contains(address.tenancy()))
        return invalid("namespace not found: " + address.namespaceName);

    QJsonObject stored = resources.value(address.key());
    if (address.kind == "healthstatus") {
        const QJsonValue owner = body["owner"];
        const Address workload{owner["tenancy"]["partition"].toString(), owner["tenancy"]["namespace"].toString(),
                               owner["type"]["kind"].toString().toLower(), owner["name"].toString()};
        if (workload.kind != "workload" || owner["type"]["group_version"] != "v2beta1"
            || !resources.contains(workload.key()))
            return invalid("resource.owner does not exist");
        if (!stored.isEmpty() && stored.value("owner") != resources[workload.key()].value("id"))
            return invalid("owner cannot be changed");
        stored["owner"] = resources[workload.key()].value("id");
    }
    if (QJsonObject dynamic = data.value("dynamicConfig").toObject(); dynamic.contains("mode")) {
        dynamic["transparentProxy"] = QJsonObject{{"outboundListenerPort", 15001}};
        data["dynamicConfig"] = dynamic;
    }
    if (!stored.contains("id")) {
        const QJsonObject tenancy{{"partition", address.partition}, {"namespace", address.namespaceName}};
        stored["id"] =
            QJsonObject{{"uid", QUuid::createUuid().toString()}, {"name", address.name}, {"tenancy", tenancy}};
    }
    stored["version"] = QString::number(++m_lastVersion);
    stored["generation"] = QUuid::createUuid().toString();
    stored["metadata"] = body["metadata"];
    stored["data"] = data;
    return json(resources[address.key()] = stored);
}

QByteArray ConsulStandIn::remove(const Address &address)
{
    const QJsonValue id = resources.take(address.key()).value("id");
    // What it owned goes a moment later.
    const auto removeOwned = [this, id] {
        resources.removeIf([&id](const auto &entry) { return id.isObject() && entry->value("owner") == id; });
    };
    QMetaObject::invokeMethod(this, removeOwned, Qt::QueuedConnection);
    return answer(204, "");
}
