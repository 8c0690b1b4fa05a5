#pragma once

#include "core/runtime/plans/plan.h"

namespace Pilothouse::Changes {

/// Makes the plan for one change by hand, from the object as it is now. That is empty if it does not exist.
using Change = std::function<Result<Plan>(const QJsonObject &live)>;

bool canScale(const GroupKind &type);
bool canRestart(const GroupKind &type);

// Each gives an empty plan if the object is so already.
Change scale(int replicas);
Change restart();
Change remove();
/// Deletes a pod, if something will make another.
Change replacePod();
Change setCordoned(bool isCordoned);
/// Makes a Job of a CronJob.
Change runNow();

/// A patch of \a live that changes nothing yet, and holds only for this version of it.
Step patchOf(const QJsonObject &live, const QString &reason);
/// As a person would write it: without its status, and what else only the server sets.
QJsonObject withoutServerFields(QJsonObject object);

} // namespace Pilothouse::Changes
