#include "ui/detail/detailpanel.h"

#include "core/kube/kinds/lineage.h"
#include "ui/changes/changedialog.h"
#include "ui/detail/actionbar.h"
#include "ui/detail/batchpanel.h"
#include "ui/detail/objectmenu.h"
#include "ui/detail/objectsummary.h"
#include "ui/tabs/detailtabs.h"
#include "ui/theme/label.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>
#include <QTimer>
#include <QToolTip>

namespace Pilothouse {

DetailPanel::DetailPanel(Session &session, Reconciler *reconciler)
    : m_session(session)
    , m_reconciler(reconciler)
    , m_blank(new Label({}, Label::Tone::Muted))
    , m_summary(new ObjectSummary)
    , m_tabs(new DetailTabs(session))
    , m_menu(new ObjectMenu(session, this))
    , m_actions(new QPushButton(tr("Actions")))
    , m_advisor(session)
{
    setMinimumWidth(320);
    m_blank->makeParagraph();
    m_blank->setAlignment(Qt::AlignCenter);
    m_blank->setMargin(32);
    addWidget(m_blank);

    m_actions->setObjectName(u"actions"_s);
    m_actions->setToolTip(tr("What you can do to it by hand (A)"));
    m_actions->setMenu(m_menu);
    m_actions->hide();
    m_summary->addCorner(m_actions);

    auto *details = new QWidget;
    auto *layout = new QVBoxLayout(details);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_summary);
    layout->addWidget(m_tabs, 1);
    addWidget(details);
    if (reconciler)
        follow(*reconciler);
    else
        m_tabs->doWithoutPlans();

    connect(m_summary, &ObjectSummary::causeClicked, this, &DetailPanel::causeClicked);
    connect(m_tabs, &DetailTabs::linkClicked, this, &DetailPanel::open);
    connect(&m_advisor, &Advisor::changed, this, &DetailPanel::showCauses, Qt::QueuedConnection);
    connect(&session.tracer(), &Incidents::Tracer::changed, this,
            reconciler ? &DetailPanel::showCauses : &DetailPanel::refresh);
    auto *ages = new QTimer(this);
    connect(ages, &QTimer::timeout, this, &DetailPanel::refresh);
    // No watch tells of changes to an object that has no row.
    if (!reconciler)
        connect(ages, &QTimer::timeout, m_tabs, &DetailTabs::reload);
    ages->start(5s);
    refresh();
}

void DetailPanel::follow(Reconciler &reconciler)
{
    m_actionBar = new ActionBar(m_session, reconciler);
    addUnderActions(m_actionBar);
    m_batch = new BatchPanel(m_session, reconciler);
    addWidget(m_batch);
    connect(m_actionBar, &ActionBar::inViewChanged, m_tabs, &DetailTabs::showPlanOf);
    connect(m_actionBar, &ActionBar::aimChanged, m_tabs, &DetailTabs::holdPlanInView);
    connect(&reconciler, &Reconciler::statusChanged, this, &DetailPanel::refresh);
    connect(&reconciler, &Reconciler::rowsChanged, this, [this](const QList<ObjectId> &ids) {
        if (ids.contains(m_id))
            m_tabs->reload();
    });
}

void DetailPanel::present(const ObjectId &id)
{
    m_id = id;
    if (std::exchange(m_showsMany, false))
        m_batch->present({});
    refresh();
    showCauses();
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

void DetailPanel::addTab(ObjectTab *tab, const QString &label)
{
    m_tabs->addObjectTab(tab, label);
}

void DetailPanel::setGraph(const Graph &graph)
{
    m_graph = graph;
    showCauses();
}

void DetailPanel::showEvent(QShowEvent *event)
{
    QStackedWidget::showEvent(event);
    showCauses();
}

void DetailPanel::showCauses()
{
    if (!isVisible())
        return;
    const Decision own = row().value_or(Decision());
    const bool isInTrouble = !own.id.name.isEmpty() && isFailing(own.state);
    if (isInTrouble)
        m_session.tracer().startWithRunningControllers();
    const Graph &traced = m_session.tracer().map().graph();
    const bool isTraced = traced.nodes().contains(m_id) && isFailing(traced.nodes().value(m_id).state);
    m_summary->showRelations(m_id, isTraced || m_graph.nodes().isEmpty() ? traced : m_graph);
    const bool hasOwnRemedy = !own.plan.isEmpty() || own.refusal || own.gatherError;
    m_tabs->showAdvice(m_advisor.adviceOn(m_id, hasOwnRemedy));
}

void DetailPanel::open(const QVariant &link)
{
    if (const auto *id = get_if<ObjectId>(&link)) {
        emit causeClicked(*id);
    } else if (const auto *pod = get_if<PodToReplace>(&link)) {
        auto *dialog = new ChangeDialog(this, m_session, pod->id, tr("Replace"));
        dialog->propose(Changes::replacePod());
        dialog->open();
    } else if (const auto *copied = get_if<TextToCopy>(&link)) {
        QGuiApplication::clipboard()->setText(copied->text);
        QToolTip::showText(QCursor::pos(), tr("Copied"), this);
    } else {
        emit linkClicked(link);
    }
}

std::optional<Decision> DetailPanel::row() const
{
    if (m_reconciler)
        return m_reconciler->rows().contains(m_id) ? std::optional(m_reconciler->rows().value(m_id)) : std::nullopt;
    const Incidents::CauseMap &map = m_session.tracer().map();
    if (!map.graph().nodes().contains(m_id))
        return std::nullopt;
    Decision plain{map.graph().nodes().value(m_id)};
    plain.uid = map.detailsOf(m_id).uid;
    return plain;
}

void DetailPanel::refresh()
{
    if (m_showsMany)
        return;
    const std::optional<Decision> shown = row();
    setCurrentIndex(shown ? 1 : 0);
    if (!shown) {
        const QString absent =
            m_reconciler || m_session.tracer().isComplete() ? tr("%1 %2 is gone.") : tr("Looking at %1 %2…");
        m_blank->showText(m_id.name.isEmpty()
                              ? tr("Select an object to see why it is in its state, and what would change.")
                              : absent.arg(m_id.type.kind, m_id.path()));
        return;
    }
    m_summary->present(*shown);
    m_tabs->present(*shown);
    aimAt(*shown);
    if (m_actionBar)
        m_actionBar->present(m_id, actions());
    else
        showCauses();
}

void DetailPanel::aimAt(const Decision &row)
{
    if (std::exchange(m_aimedUid, row.uid) == row.uid)
        return;
    m_menu->aimAt(row.uid.isEmpty() ? ObjectId() : row.id);
    m_actions->setVisible(!m_menu->isEmpty());
    m_summary->showManager(std::nullopt);
    m_managerSearch = std::make_unique<Scope>();
    if (!m_menu->isEmpty())
        findManager(row.id, m_managerSearch->token());
}

Task<> DetailPanel::findManager(ObjectId id, StopToken stop)
{
    const Lineage lineage = co_await Lineage::of(&m_session.cluster(), id, stop);
    if (!stop.stop_requested())
        m_summary->showManager(lineage.manager == id ? std::nullopt : lineage.manager);
}

bool DetailPanel::takeKey(int key)
{
    if (m_showsMany)
        return key == Qt::Key_R && m_batch->focusButton();
    if (!m_summary->isVisible())
        return false;
    if (key == Qt::Key_A && m_actions->isVisible()) {
        m_menu->popup(m_actions->mapToGlobal(m_actions->rect().bottomLeft()));
        return true;
    }
    return m_tabs->takeKey(key) || m_menu->takeKey(key) || (m_actionBar && m_actionBar->takeKey(key));
}

QList<Action> DetailPanel::actions() const
{
    QList<Action> actions = m_reconciler->controller().actions(m_id);
    if (m_reconciler->info().reconcileAction.isEmpty() && m_reconciler->rows().value(m_id).listed)
        actions.prepend({{}, tr("Reconcile"), m_reconciler->planFor(m_id)});
    return actions;
}

} // namespace Pilothouse
