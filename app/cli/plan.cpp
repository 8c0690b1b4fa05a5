#include "app/cli/commands.h"

#include "app/cli/selection.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

struct Preview
{
    Decision row;
    Result<Plan> plan;
    std::optional<RunReport> dryRun = {};
};

QJsonObject stepJson(const Step &step)
{
    QJsonArray changes;
    for (const FieldChange &change : step.changes())
        changes.append(
            QJsonObject{{u"field"_s, pathText(change.path)}, {u"before"_s, change.before}, {u"after"_s, change.after}});
    return {{u"verb"_s, verbName(step.verb)},
            {u"target"_s, step.target.text()},
            {u"reason"_s, step.reason},
            {u"changes"_s, changes}};
}

/// Whether the server judged the step itself, as opposed to our not getting that far.
bool isVerdictOnStep(const Error &error)
{
    return error.kind == Error::Kind::Conflict || error.httpStatus == 400 || error.httpStatus == 422;
}

QString dryRunText(const RunReport &report)
{
    return report.result ? u"accepted"_s : oneLine(report.result.error().message);
}

QJsonObject previewJson(const Preview &preview)
{
    QJsonArray steps;
    for (const Step &step : preview.plan.value_or(Plan()).steps())
        steps.append(stepJson(step));
    for (const Step &step : preview.plan.value_or(Plan()).foreseen) {
        QJsonObject outline = stepJson(step);
        outline[u"changes"] = QJsonArray();
        outline[u"later"] = true;
        steps.append(outline);
    }
    QJsonObject json = rowJson(preview.row);
    json[u"steps"] = steps;
    json[u"remarks"] = QJsonArray::fromStringList(preview.plan.value_or(Plan()).remarks);
    if (!preview.plan)
        json[u"refused"] = preview.plan.error().message;
    if (preview.dryRun)
        json[u"dryRun"] = dryRunText(*preview.dryRun);
    return json;
}

void printPreview(const Preview &preview)
{
    print(u"%1 (%2): %3"_s.arg(preview.row.id.path(), stateName(preview.row.state), oneLine(preview.row.message)));
    if (!preview.plan || preview.plan->isEmpty())
        print(preview.plan ? u"  Nothing to do."_s : u"  Refused: "_s + preview.plan.error().message);
    for (const QString &remark : preview.plan.value_or(Plan()).remarks)
        print(u"  "_s + oneLine(remark));
    for (const Stage &stage : preview.plan.value_or(Plan()).stages) {
        for (const Step &step : stage.steps) {
            print(u"  %1 %2: %3"_s.arg(verbName(step.verb), step.targetText(), oneLine(step.reason)));
            for (const FieldChange &change : step.changes())
                print(u"    %1: %2 -> %3"_s.arg(pathText(change.path), valueText(change.before),
                                                valueText(change.after)));
        }
        if (stage.wait)
            print(u"  then wait until "_s + stage.wait->description);
    }
    for (const Step &step : preview.plan.value_or(Plan()).foreseen)
        print(u"  then %1 %2: %3"_s.arg(verbName(step.verb), step.targetText(), oneLine(step.reason)));
    if (preview.dryRun) {
        print(u"  dry run: "_s + dryRunText(*preview.dryRun));
        for (const QString &warning : preview.dryRun->warnings())
            print(u"  warning: "_s + warning);
    }
}

} // namespace

Task<Result<Exit>> planCommand(Session &session, Invocation invocation, StopToken stop)
{
    Reconciler &reconciler = *session.reconciler(invocation.controllers.first());
    const auto rows = co_await selectedRows(reconciler, invocation, stop);
    if (!rows)
        co_return failure(rows.error());

    Exit exit = exitFor(*rows);
    QJsonArray list;
    for (const Decision &row : *rows) {
        Preview preview{row, reconciler.planFor(row.id, invocation.action)};
        if (invocation.dryRun && preview.plan && !preview.plan->isEmpty())
            preview.dryRun = co_await session.executor().dryRun(*preview.plan, stop);
        if (preview.dryRun && !preview.dryRun->result && !isVerdictOnStep(preview.dryRun->result.error()))
            co_return failure(preview.dryRun->result.error());
        // An action is always there to be taken, so only the row's own plan counts as a change.
        if ((invocation.exitCode && !row.plan.isEmpty()) || (preview.dryRun && !preview.dryRun->result))
            exit = Exit::Trouble;
        if (invocation.output == OutputFormat::Json)
            list.append(previewJson(preview));
        else
            printPreview(preview);
    }
    if (invocation.output == OutputFormat::Json)
        printJson(QJsonDocument(list));
    co_return exit;
}

} // namespace Pilothouse
