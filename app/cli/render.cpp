#include "app/cli/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/render/survey.h"
#include "core/base/text.h"
#include "core/yaml/writer.h"

namespace Pilothouse {
namespace {

using namespace Flux;

QJsonObject withLocation(QJsonObject json, const Location &location)
{
    json[u"file"] = location.file;
    json[u"line"] = location.line;
    return json;
}

QJsonObject variableJson(const Variable &variable)
{
    QJsonArray users;
    for (const ObjectId &id : variable.users)
        users.append(id.text());
    return withLocation({{u"name"_s, variable.name},
                         {u"value"_s, variable.value ? QJsonValue(*variable.value) : QJsonValue()},
                         {u"source"_s, variable.source},
                         {u"use"_s, variable.useName()},
                         {u"usedBy"_s, users},
                         {u"typeChanges"_s, QJsonArray::fromStringList(variable.typeChanges)}},
                        variable.location);
}

QJsonObject renderJson(const Row &row)
{
    QJsonArray objects;
    for (const RenderedObject &object : row.objects())
        objects.append(object.json);
    QJsonArray variables;
    for (const Variable &variable : row.variables())
        variables.append(variableJson(variable));
    QJsonArray warnings;
    for (const Problem &warning : row.warnings)
        warnings.append(withLocation({{u"message"_s, warning.message}}, warning.location));

    QJsonObject json = withLocation(rowJson(row), row.location);
    json[u"objects"] = objects;
    json[u"variables"] = variables;
    json[u"warnings"] = warnings;
    return json;
}

void printStates(const QList<Row> &rows)
{
    QList<QStringList> table{{u"NAMESPACE"_s, u"NAME"_s, u"STATE"_s, u"OBJECTS"_s, u"WHY"_s}};
    for (const Row &row : rows) {
        const bool isReady = row.state == State::Ready;
        table.append({row.id.namespaceName.isEmpty() ? u"-"_s : oneLine(row.id.namespaceName), oneLine(row.id.name),
                      stateName(row.state), isReady ? QString::number(row.objects().size()) : u"-"_s,
                      isReady ? QString() : oneLine(row.message)});
    }
    printTable(table);
}

void printObjects(const QList<Row> &rows)
{
    for (const Row &row : rows) {
        for (const RenderedObject &object : row.objects())
            print(u"---\n"_s + Yaml::write(object.json));
        if (couldNotBeRendered(row))
            tell(oneLine(u"%1 is %2: %3"_s.arg(row.id.path(), stateName(row.state), row.message)));
    }
}

} // namespace

Task<Result<Exit>> renderCommand(Invocation invocation, TunableValues tuning, StopToken stop)
{
    const Result<Report> report = co_await renderCheckout(invocation, tuning, stop);
    if (!report)
        co_return failure(report.error());
    QList<Row> rows = report->listedRows();
    if (!invocation.namespaceName.isEmpty())
        rows.removeIf(
            [&](const Row &row) { return row.kustomization && row.id.namespaceName != invocation.namespaceName; });

    if (invocation.output == OutputFormat::Json) {
        QJsonArray list;
        for (const Row &row : std::as_const(rows))
            list.append(renderJson(row));
        printJson(QJsonDocument(list));
    } else if (invocation.output == OutputFormat::Yaml) {
        printObjects(rows);
    } else {
        printStates(rows);
    }
    for (const Row &row : std::as_const(rows)) {
        for (const Problem &warning : row.warnings)
            tell(oneLine(u"warning: %1: %2"_s.arg(row.id.path(), warning.text())));
    }
    co_return std::ranges::any_of(rows, couldNotBeRendered) ? Exit::Trouble : Exit::Success;
}

} // namespace Pilothouse
