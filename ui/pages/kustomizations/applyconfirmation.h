#pragma once

#include "core/runtime/plans/plan.h"

#include <QDialog>

namespace Pilothouse {

/// Asks before a local apply deletes something, or writes to another cluster. If a deletion takes other objects along,
/// the context's name must be typed. Show it with open(). It deletes itself.
class ApplyConfirmation : public QDialog
{
    Q_OBJECT

public:
    /// The destinations of \a plan other than the cluster. Accepting is what unlocks them.
    static QStringList remotesOf(const Plan &plan);
    static bool isNeededFor(const Plan &plan) { return !plan.deletions().isEmpty() || !remotesOf(plan).isEmpty(); }

    ApplyConfirmation(QWidget *parent, const Plan &plan, const QString &context);
};

} // namespace Pilothouse
