#include "app/cli/plantext.h"

#include "app/cli/selection.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse {
namespace {

QJsonObject stepJson(const Step &step)
{
    QJsonArray changes;
    for (const FieldChange &change : step.changes())
        changes.append(
            QJsonObject{{u"field"_s, pathText(change.path)}, {u"before"_s, change.before}, {u"after"_s, change.after}});
    return {{u"verb"_s, verbName(step.verb)},
            {u"target"_s, step.targetId()},
            {u"reason"_s, step.reason},
            {u"changes"_s, changes}};
}

QString dryRunText(const RunReport &report)
{
    return report.result ? u"accepted"_s : oneLine(report.result.error().message);
}

qsizetype writesIn(const RunReport &report)
{
    return std::ranges::count_if(report.outcomes, [](const StepOutcome &step) { return step.reply.has_value(); });
}

} // namespace

QJsonObject planJson(const PlanView &view)
{
    QJsonArray steps;
    for (const Step &step : view.plan.value_or(Plan()).steps())
        steps.append(stepJson(step));
    for (const Step &step : view.plan.value_or(Plan()).foreseen) {
        QJsonObject outline = stepJson(step);
        outline[u"changes"] = QJsonArray();
        outline[u"later"] = true;
        steps.append(outline);
    }
    QJsonObject json = rowJson(view.row);
    json[u"steps"] = steps;
    json[u"remarks"] = QJsonArray::fromStringList(view.plan.value_or(Plan()).remarks);
    if (!view.plan)
        json[u"refused"] = view.plan.error().message;
    if (view.dryRun)
        json[u"dryRun"] = dryRunText(*view.dryRun);
    return json;
}

void printPlan(const PlanView &view)
{
    print(u"%1 (%2): %3"_s.arg(view.row.id.path(), stateName(view.row.state), oneLine(view.row.message)));
    if (!view.plan || view.plan->isEmpty())
        print(view.plan ? u"  Nothing to do."_s : u"  Refused: "_s + view.plan.error().message);
    for (const QString &remark : view.plan.value_or(Plan()).remarks)
        print(u"  "_s + oneLine(remark, 8000));
    for (const Stage &stage : view.plan.value_or(Plan()).stages) {
        for (const Step &step : stage.steps) {
            print(u"  %1 %2: %3"_s.arg(verbName(step.verb), step.targetText(), oneLine(step.reason)));
            for (const FieldChange &change : step.changes())
                print(u"    %1: %2 -> %3"_s.arg(pathText(change.path), valueText(change.before),
                                                valueText(change.after)));
        }
        if (const std::optional<Wait> &wait = stage.wait)
            print(u"  then wait until "_s + wait->description);
    }
    for (const Step &step : view.plan.value_or(Plan()).foreseen)
        print(u"  then %1 %2: %3"_s.arg(verbName(step.verb), step.targetText(), oneLine(step.reason)));
    if (view.dryRun) {
        print(u"  dry run: "_s + dryRunText(*view.dryRun));
        for (const QString &warning : view.dryRun->warnings())
            print(u"  warning: "_s + warning);
    }
}

QJsonObject outcomeJson(const Node &outcome, const RunReport &report)
{
    QJsonObject json = rowJson(outcome);
    json[u"writes"] = writesIn(report);
    return json;
}

void printOutcome(const Node &outcome, const RunReport &report)
{
    const qsizetype writes = writesIn(report);
    const QString written = writes == 0 ? u"nothing written"_s : counted(writes, u"write"_s);
    print(u"%1 (%2, %3): %4"_s.arg(outcome.id.path(), stateName(outcome.state), written, oneLine(outcome.message)));
    for (const QString &warning : report.warnings())
        print(u"  warning: "_s + warning);
}

Result<> confirmDeletions(const QStringList &doomed, bool hasSaidYes)
{
    if (doomed.isEmpty() || hasSaidYes || confirm(u"Delete %1?"_s.arg(doomed.join(u", "))))
        return {};
    return failure(Error::Kind::Refused, u"This would delete %1."_s.arg(listed(doomed)), u"Confirm it with --yes."_s);
}

} // namespace Pilothouse
