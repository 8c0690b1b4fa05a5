#pragma once

#include "core/kube/event.h"
#include "core/runtime/controller.h"
#include "ui/widgets/documentview.h"

namespace Pilothouse {

// What the tabs of the detail panel say.

/// Its steps, field by field, or why there is none.
QList<Paragraph> describePlan(const Result<Plan> &plan);
QList<Paragraph> describeAction(const Action &action);
QList<Paragraph> describeStatus(const Decision &row, const QDateTime &now);
QList<Paragraph> describeEvents(QList<std::shared_ptr<const Event>> events, const QDateTime &now);
QList<Paragraph> describeYaml(const QString &yaml);
QList<Paragraph> remark(const QString &text);

} // namespace Pilothouse
