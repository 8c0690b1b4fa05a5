#include "ui/page/automaticpreview.h"

#include "core/base/text.h"
#include "ui/tabs/detailtext.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>

namespace Pilothouse {

AutomaticPreview::AutomaticPreview(QWidget *parent, Reconciler &reconciler, const QString &context,
                                   QStringList namespaces)
    : QDialog(parent)
    , m_reconciler(&reconciler)
    , m_namespaces(std::move(namespaces))
    , m_summary(new Label)
    , m_counterpart(new Label({}, Label::Tone::Warning))
    , m_plan(new DocumentView(u"automaticPlan"_s, tr("What it will write")))
    , m_throttle([this] { refresh(); })
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Automatic mode"));
    resize(720, 520);
    const QString place = m_namespaces.isEmpty() ? tr("all namespaces") : listed(m_namespaces);
    auto *scope = new Label(tr("It applies each plan for %1 as it arises, without asking, in %2 of %3.")
                                .arg(reconciler.info().title, place, context));
    m_summary->setObjectName(u"automaticSummary"_s);
    m_counterpart->setObjectName(u"automaticCounterpart"_s);
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_confirm = buttons->addButton(tr("Turn on"), QDialogButtonBox::AcceptRole);
    m_confirm->setObjectName(u"confirm"_s);
    m_confirm->setAutoDefault(false);
    m_confirm->setEnabled(false);
    buttons->button(QDialogButtonBox::Cancel)->setDefault(true);

    auto *layout = new QVBoxLayout(this);
    for (Label *label : {scope, m_summary, m_counterpart}) {
        label->makeParagraph();
        layout->addWidget(label);
    }
    layout->addWidget(m_plan, 1);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&reconciler, &Reconciler::statusChanged, this, [this] { m_throttle.request(); });

    reconciler.preview([this](const ObjectId &id) { return covers(id); });
    reconciler.start();
    refresh();
}

AutomaticPreview::~AutomaticPreview()
{
    if (m_reconciler)
        m_reconciler->preview({});
}

bool AutomaticPreview::covers(const ObjectId &id) const
{
    return m_namespaces.isEmpty() || m_namespaces.contains(id.namespaceName);
}

void AutomaticPreview::refresh()
{
    // On a busy cluster there is always a new row to decide, and the button must not flicker.
    m_hasSettled = m_hasSettled || m_reconciler->isSettled();
    QList<ManualRun> runs;
    QList<Step> steps;
    QStringList leftAlone;
    for (const Decision &row : m_reconciler->listedRows()) {
        const Plan plan = covers(row.id) ? m_reconciler->planFor(row.id).value_or(Plan()) : Plan();
        if (plan.isEmpty())
            continue;
        if (row.needsAPerson()) {
            leftAlone.append(row.id.path());
        } else {
            runs.append({row.id, {}, plan});
            steps += plan.steps() + plan.foreseen;
        }
    }

    QString summary = steps.isEmpty()
                          ? tr("There is nothing to write now.")
                          : tr("It starts with %1: %2.").arg(counted(runs.size(), u"plan"_s), tallyOf(steps));
    if (!leftAlone.isEmpty())
        summary += u' ' + tr("It leaves %1 to you.").arg(listed(leftAlone));
    m_summary->showText(m_hasSettled ? summary : tr("Working out what it would write…"));
    m_plan->setParagraphs(describeRuns(runs));

    const Presence presence = m_hasSettled ? m_reconciler->controller().counterpart() : Presence::Absent;
    m_hasWarned = presence == Presence::Unknown;
    QString warning;
    if (presence == Presence::Alive)
        warning = tr("%1 is running in this cluster, so nothing is written unless that stops.");
    else if (presence == Presence::Unknown)
        warning = tr("Pilothouse cannot see whether %1 is running in this cluster. If it is, the two will overwrite "
                     "each other.");
    m_counterpart->showText(warning.isEmpty() ? warning : warning.arg(m_reconciler->info().counterpartName));
    m_confirm->setText(m_hasWarned ? tr("Turn on anyway") : tr("Turn on"));
    m_confirm->setEnabled(m_hasSettled);
}

} // namespace Pilothouse
