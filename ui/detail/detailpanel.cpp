#include "ui/detail/detailpanel.h"

#include "ui/detail/actionbar.h"
#include "ui/detail/batchpanel.h"
#include "ui/detail/objectsummary.h"
#include "ui/tabs/detailtabs.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QTimer>

namespace Pilothouse {

DetailPanel::DetailPanel(Session &session, Reconciler &reconciler)
    : m_reconciler(reconciler)
    , m_blank(new Label({}, Label::Tone::Muted))
    , m_summary(new ObjectSummary)
    , m_tabs(new DetailTabs(session))
    , m_actionBar(new ActionBar(session, reconciler))
    , m_batch(new BatchPanel(session, reconciler))
{
    setMinimumWidth(320);
    m_blank->makeParagraph();
    m_blank->setAlignment(Qt::AlignCenter);
    m_blank->setMargin(32);
    addWidget(m_blank);

    auto *details = new QWidget;
    auto *layout = new QVBoxLayout(details);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_summary);
    layout->addWidget(m_tabs, 1);
    layout->addWidget(m_actionBar);
    addWidget(details);
    addWidget(m_batch);

    connect(m_actionBar, &ActionBar::inViewChanged, m_tabs, &DetailTabs::showPlanOf);
    connect(m_actionBar, &ActionBar::aimChanged, m_tabs, &DetailTabs::holdPlanInView);
    connect(m_summary, &ObjectSummary::causeClicked, this, &DetailPanel::causeClicked);
    connect(&reconciler, &Reconciler::statusChanged, this, &DetailPanel::refresh);
    connect(&reconciler, &Reconciler::rowsChanged, this, [this](const QList<ObjectId> &ids) {
        if (ids.contains(m_id))
            m_tabs->reloadYaml();
    });
    auto *ages = new QTimer(this);
    connect(ages, &QTimer::timeout, this, &DetailPanel::refresh);
    ages->start(5s);
    refresh();
}

void DetailPanel::present(const ObjectId &id)
{
    m_id = id;
    if (std::exchange(m_showsMany, false))
        m_batch->present({});
    refresh();
    m_summary->showRelations(m_id, m_graph);
}

void DetailPanel::presentMany(const QList<ObjectId> &ids)
{
    m_id = {};
    m_showsMany = true;
    m_batch->present(ids);
    setCurrentWidget(m_batch);
}

void DetailPanel::addAboveTabs(QWidget *widget)
{
    auto *layout = qobject_cast<QVBoxLayout *>(m_tabs->parentWidget()->layout());
    layout->insertWidget(layout->indexOf(m_tabs), widget);
}

void DetailPanel::addUnderActions(QWidget *widget)
{
    m_tabs->parentWidget()->layout()->addWidget(widget);
}

void DetailPanel::setGraph(const Graph &graph)
{
    m_graph = graph;
    m_summary->showRelations(m_id, m_graph);
}

void DetailPanel::refresh()
{
    if (m_showsMany)
        return;
    const auto row = m_reconciler.rows().constFind(m_id);
    const bool exists = row != m_reconciler.rows().cend();
    setCurrentIndex(exists ? 1 : 0);
    if (!exists) {
        m_blank->showText(m_id.name.isEmpty()
                              ? tr("Select an object to see why it is in its state, and what would change.")
                              : tr("%1 %2 is gone.").arg(m_id.type.kind, m_id.path()));
        return;
    }
    m_summary->present(*row);
    m_tabs->present(*row);
    m_actionBar->present(m_id, actions());
}

QList<Action> DetailPanel::actions() const
{
    QList<Action> actions = m_reconciler.controller().actions(m_id);
    if (m_reconciler.info().reconcileAction.isEmpty() && m_reconciler.rows().value(m_id).listed)
        actions.prepend({{}, tr("Reconcile"), m_reconciler.planFor(m_id)});
    return actions;
}

} // namespace Pilothouse
