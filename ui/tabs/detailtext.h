#pragma once

#include "core/kube/kinds/event.h"
#include "core/runtime/running/reconciler.h"
#include "ui/tabs/objectstatus.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

// What the tabs of the detail panel say.

/// Its steps, field by field, or why there is none.
QList<Paragraph> describePlan(const Result<Plan> &plan);
/// "3 to update and 1 to delete".
QString tallyOf(const QList<Step> &steps);
/// The approved plan of each of the first hundred.
QList<Paragraph> describeRuns(const QList<ManualRun> &requests);
QList<Paragraph> describeAction(const Action &action);
/// Empty if there is nothing to say.
QList<Paragraph> describeStatus(const ObjectStatus &status, const QDateTime &now);
QList<Paragraph> describeEvents(QList<std::shared_ptr<const Event>> events, const Secrecy &secrecy,
                                const QDateTime &now);
QList<Paragraph> describeLog(const Result<QString> &log);
QList<Paragraph> describeYaml(const QString &yaml);
QList<Paragraph> remark(const QString &text);
QList<Paragraph> heading(const QString &text);
/// With the time in full as its tooltip.
Span ageOf(const QDateTime &time, const QDateTime &now);

} // namespace Pilothouse
