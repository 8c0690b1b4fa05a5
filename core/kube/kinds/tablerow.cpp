#include "core/kube/kinds/tablerow.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

JsonView rowIn(JsonView json)
{
    return json["kind"_L1] == "Table"_L1 ? json["rows"_L1].items().value(0) : json;
}

/// An aggregated API may answer with the plain object.
JsonView objectIn(JsonView row)
{
    return row["metadata"_L1].isObject() ? row : row["object"_L1];
}

} // namespace

TableRow::TableRow(const GroupKind &type, JsonView json)
    : Object(type, objectIn(rowIn(json)))
{
    for (const JsonView cell : rowIn(json)["cells"_L1].items())
        cells.append(cell.toVariant());
}

Task<QList<TableColumn>> TableColumn::allOf(Cluster *cluster, ApiResource resource, QString namespaceName,
                                            StopToken stop)
{
    const auto ask = [&](const QString &name) {
        Request request =
            collectionRequest(resource, {.type = resource.type, .namespaceName = name, .asTable = true}, false);
        request.query.emplaceBack(u"limit"_s, u"1"_s);
        request.priority = Request::Priority::User;
        return cluster->client().getJson(request, stop);
    };
    Result<QJsonObject> table = co_await ask(namespaceName);
    if (failedWith(table, Error::Kind::Forbidden)) {
        QStringList allowed = co_await cluster->fallbackNamespaces(resource.type, stop);
        while (!table && !allowed.isEmpty())
            table = co_await ask(allowed.takeFirst());
    }
    QList<TableColumn> columns;
    for (const QJsonValue column : table.value_or(QJsonObject()).value(u"columnDefinitions").toArray())
        columns.append({column[u"name"].toString(), column[u"priority"].toInt() > 0});
    co_return columns;
}

} // namespace Pilothouse
