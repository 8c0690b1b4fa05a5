#include "ui/pages/kustomizations/applyconfirmation.h"

#include "controllers/kustomizations/apply/changes/losses.h"
#include "core/base/text.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace Pilothouse {
namespace {

QList<Paragraph> stakesOf(const Plan &plan)
{
    Plan deletions{{Stage{plan.steps()}}, plan.remarks};
    deletions.stages.first().steps.removeIf([](const Step &step) { return step.verb != Verb::Delete; });
    return describePlan(deletions);
}

} // namespace

QStringList ApplyConfirmation::remotesOf(const Plan &plan)
{
    QStringList destinations;
    for (const Step &step : plan.steps())
        destinations.append(step.destination);
    destinations.removeDuplicates();
    destinations.removeAll(clusterDestination);
    return destinations;
}

ApplyConfirmation::ApplyConfirmation(QWidget *parent, const Plan &plan, const QString &context)
    : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Apply"));
    resize(560, 380);
    const QList<ObjectId> deletions = plan.deletions();
    QStringList question;
    if (!deletions.isEmpty())
        question.append(tr("This deletes %1.").arg(counted(deletions.size(), u"object"_s)));
    for (const QString &remote : remotesOf(plan))
        question.append(tr("It unlocks the %1 for this run, and writes there.").arg(remote));
    auto *heading = new Label(question.join(u' '));
    heading->makeParagraph();
    auto *stakes = new DocumentView(u"stakes"_s, tr("What is deleted"));
    stakes->setParagraphs(stakesOf(plan));

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton *confirm =
        buttons->addButton(deletions.isEmpty() ? tr("Apply") : tr("Apply and delete"), QDialogButtonBox::AcceptRole);
    confirm->setObjectName(u"confirm"_s);
    confirm->setAutoDefault(false);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *layout = new QVBoxLayout(this);
    layout->addWidget(heading);
    layout->addWidget(stakes, 1);
    if (std::ranges::any_of(deletions, Flux::cascadesOnDeletion, &ObjectId::type)) {
        auto *typed = new QLineEdit;
        typed->setObjectName(u"typedContext"_s);
        typed->setAccessibleName(tr("The context's name"));
        confirm->setEnabled(false);
        connect(typed, &QLineEdit::textChanged, this,
                [confirm, context](const QString &text) { confirm->setEnabled(text == context); });
        layout->addWidget(new Label(tr("To go on, type the context's name: %1").arg(oneLine(context, 200))));
        layout->addWidget(typed);
        typed->setFocus();
    }
    layout->addWidget(buttons);
}

} // namespace Pilothouse
