#include "app/commands/commands.h"

#include "app/cli/checkout.h"
#include "app/cli/selection.h"
#include "controllers/kustomizations/diff/annotations.h"
#include "controllers/kustomizations/survey/survey.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/yaml/writer.h"

namespace Pilothouse {
namespace {

const Flag changedSinceFlag{u"changed-since"_s, u"REF"_s, u"render: only what has changed since this Git ref"_s};
const Flag showSecretsFlag{u"show-secrets"_s, {}, u"render: print the values of the checkout's Secrets"_s};

struct RenderOptions
{
    CheckoutOptions checkout;
    OutputFormat output;
    QString changedSince;
    bool showsSecrets;
    bool printsCharts;
};

QJsonObject variableJson(const Flux::Variable &variable)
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

QJsonObject producerJson(const Flux::Row &row)
{
    QJsonArray objects;
    for (const Flux::RenderedObject &object : row.objects())
        objects.append(object.json);
    QJsonArray unchecked;
    for (const ObjectId &id : row.unchecked)
        unchecked.append(id.text());
    if (row.output && row.output->hasUncheckedValues)
        unchecked.append(u"values"_s);
    QJsonObject json = withLocation(rowJson(row), row.location);
    json[u"objects"] = objects;
    json[u"warnings"] = warningsJson(row.warnings);
    json[u"unchecked"] = unchecked;
    if (const std::optional<Flux::InstalledRelease> &installation = row.installation) {
        json[u"chart"] = installation->chart;
        json[u"version"] = installation->version;
        json[u"releaseName"] = installation->releaseName;
        json[u"targetNamespace"] = installation->targetNamespace;
        json[u"storageNamespace"] = installation->storageNamespace;
    }
    return json;
}

QJsonObject renderJson(const Flux::Row &row, const Flux::Report &report)
{
    QJsonArray variables;
    for (const Flux::Variable &variable : row.variables())
        variables.append(variableJson(variable));
    QJsonArray releases;
    QJsonArray sets;
    for (const ObjectId &id : row.makers)
        (id.type == Flux::helmReleaseKind ? releases : sets).append(producerJson(report.rows.value(id)));
    QJsonObject json = producerJson(row);
    json[u"variables"] = variables;
    json[u"releases"] = releases;
    json[u"resourceSets"] = sets;
    return json;
}

QString nameOfRow(const Flux::Row &row)
{
    return row.isMaker() ? row.id.text() : row.id.path();
}

void printStates(const QList<Flux::Row> &rows)
{
    QList<QStringList> table{{u"NAMESPACE"_s, u"NAME"_s, u"STATE"_s, u"OBJECTS"_s, u"WHY"_s}};
    for (const Flux::Row &row : rows) {
        const QString name =
            row.isMaker() ? u"  %1/%2"_s.arg(row.id.type.kind, oneLine(row.id.name)) : oneLine(row.id.name);
        const QString chart = row.installation ? row.installation->chart + u' ' + row.installation->version : QString();
        table.append({row.id.namespaceName.isEmpty() ? u"-"_s : oneLine(row.id.namespaceName), name,
                      stateName(row.state), row.isRendered() ? QString::number(row.objects().size()) : u"-"_s,
                      oneLine(row.state == State::Ready ? chart : row.message)});
    }
    printTable(table);
}

QString asDocuments(const QList<Flux::RenderedObject> &objects)
{
    QString documents;
    for (const Flux::RenderedObject &object : objects)
        documents += u"---\n"_s + Yaml::write(object.json);
    return documents;
}

void printObjects(const QList<Flux::Row> &rows, bool printsCharts)
{
    std::vector<QString> texts(rows.size());
    onAllCores(rows.size(), [&](qsizetype i) {
        if (printsCharts || !rows[i].isMaker())
            texts[i] = asDocuments(rows[i].objects());
    });
    for (const auto &[row, documents] : std::views::zip(rows, texts)) {
        if (!documents.isEmpty())
            print(documents);
        if (Flux::couldNotBeRendered(row))
            tell(oneLine(u"%1 is %2: %3"_s.arg(nameOfRow(row), stateName(row.state), row.message)));
    }
}

void tellOfSchemas(const QList<Flux::Row> &rows)
{
    qsizetype checked = 0;
    QStringList kinds;
    for (const Flux::Row &row : rows) {
        checked += row.checkedCount;
        for (const ObjectId &id : row.unchecked)
            kinds.append(id.type.kind);
    }
    const qsizetype unchecked = kinds.size();
    kinds.removeDuplicates();
    kinds.sort();
    if (unchecked > 0) {
        const QString text = u"Schemas: %1 checked, and %L2 unchecked, as none is known for %3."_s;
        tell(oneLine(text.arg(counted(checked, u"object"_s)).arg(unchecked).arg(listed(kinds, 6))));
    }
}

Task<Result<Exit>> printRender(RenderOptions options, Invocation invocation, StopToken stop)
{
    Flux::BuildOptions build = options.checkout.buildOptions(invocation.options);
    build.showsSecrets = options.showsSecrets;
    Result<Flux::Report> report = co_await renderCheckout(options.checkout.target, build, options.changedSince, stop);
    if (!report)
        co_return failure(report.error());
    QList<Flux::Row> rows = report->listedRows();
    if (!invocation.namespaceName.isEmpty())
        rows.removeIf([&](const Flux::Row &row) {
            return row.kustomization && row.id.namespaceName != invocation.namespaceName;
        });

    report->foldWarnings(report->withMakers(rows));
    for (Flux::Row &row : rows)
        row = report->rows.value(row.id);
    const QList<Flux::Row> withMakers = report->withMakers(rows);
    if (options.output == OutputFormat::Json) {
        QJsonArray list;
        for (const Flux::Row &row : std::as_const(rows))
            list.append(renderJson(row, *report));
        printJson(QJsonDocument(list));
    } else if (options.output == OutputFormat::Yaml) {
        printObjects(withMakers, options.printsCharts);
    } else if (options.output == OutputFormat::GitHub) {
        for (const QString &line : annotationsFor(Flux::Failure::allIn(*report), Flux::warningsIn(withMakers)))
            print(line);
    } else {
        printStates(withMakers);
        tellOfSchemas(withMakers);
    }
    for (const Flux::Row &row : withMakers) {
        for (const Flux::Warning &warning : row.warnings)
            tell(oneLine(u"warning: %1: %2"_s.arg(nameOfRow(row), warning.text())));
    }
    co_return std::ranges::any_of(withMakers, Flux::couldNotBeRendered) ? Exit::Trouble : Exit::Success;
}

Result<Job> prepareRender(const Arguments &arguments, const Invocation & /*invocation*/)
{
    const Result<OutputFormat> output = arguments.output({OutputFormat::Yaml, OutputFormat::GitHub});
    if (!output)
        return failure(output.error());
    const Result<CheckoutOptions> checkout = CheckoutOptions::fromOperand(arguments);
    if (!checkout)
        return failure(checkout.error());
    if (const Result<> given = arguments.refuseEmpty({changedSinceFlag}); !given)
        return failure(given.error());
    const RenderOptions options{*checkout, *output, arguments.value(changedSinceFlag), arguments.has(showSecretsFlag),
                                arguments.has(withChartsFlag)};
    return offline(std::bind_front(printRender, options));
}

} // namespace

Command renderCommand()
{
    return {u"render"_s, u"ENTRY"_s, u"Render a checkout as Flux would, with no cluster"_s,
            CheckoutOptions::flags() << outputFlag << changedSinceFlag << showSecretsFlag << withChartsFlag,
            prepareRender};
}

} // namespace Pilothouse
