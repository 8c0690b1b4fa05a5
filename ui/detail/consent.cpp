#include "ui/detail/consent.h"

#include "core/base/text.h"
#include "ui/widgets/confirmation.h"

namespace Pilothouse {

QString obstacleTo(const Plan &plan, Session &session, const Reconciler &reconciler)
{
    if (!plan.isEmpty() && !reconciler.controller().status().isLive())
        return QObject::tr("Nothing is written while the data is not live.");
    for (const Step &step : plan.steps()) {
        if (session.gate().isLocked(step.destination))
            return QObject::tr("The %1 is locked. Unlock it at the top of the window to write.").arg(step.destination);
    }
    return {};
}

void withConsentTo(const Plan &plan, Session &session, QWidget *parent, const std::function<void()> &proceed)
{
    const QStringList doomed = plan.deletionTexts();
    QString place = session.cluster().config().name;
    for (const Step &step : plan.steps()) {
        if (step.verb == Verb::Delete && step.destination != clusterDestination)
            place = QObject::tr("the %1").arg(step.destination);
    }
    if (doomed.isEmpty()) {
        proceed();
        return;
    }
    const QStringList question =
        QStringList{QObject::tr("This deletes %1 from %2.").arg(listed(doomed, 12), place)} + plan.remarks.mid(0, 5);
    auto *box = new Confirmation(parent, question.join(u"\n\n"), QObject::tr("Delete"));
    QObject::connect(box, &Confirmation::confirmed, parent, proceed);
    box->open();
}

} // namespace Pilothouse
