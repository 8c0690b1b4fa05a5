#include "ui/page/detailpanel.h"

#include "core/base/text.h"
#include "ui/page/actionbar.h"
#include "ui/page/detailtabs.h"
#include "ui/widgets/label.h"
#include "ui/widgets/stateglyph.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QTimer>
#include <QToolButton>

namespace Pilothouse {
namespace {

/// The whole message is in the Status tab.
constexpr qsizetype longestWhy = 420;

} // namespace

DetailPanel::DetailPanel(Session &session, Reconciler &reconciler)
    : m_reconciler(reconciler)
    , m_blank(new Label({}, Label::Tone::Muted))
    , m_kind(new Label({}, Label::Tone::Muted))
    , m_name(new Label)
    , m_state(new QToolButton)
    , m_why(new Label)
    , m_impact(new Label({}, Label::Tone::Muted))
    , m_goToCause(new QPushButton)
    , m_tabs(new DetailTabs(session))
    , m_actionBar(new ActionBar(session, reconciler))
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
    layout->addWidget(makeSummary());
    layout->addWidget(m_tabs, 1);
    layout->addWidget(m_actionBar);
    addWidget(details);

    connect(m_actionBar, &ActionBar::inViewChanged, m_tabs, &DetailTabs::showPlanOf);
    connect(m_actionBar, &ActionBar::aimChanged, m_tabs, &DetailTabs::holdPlanInView);
    connect(m_goToCause, &QPushButton::clicked, this, [this] { emit causeClicked(ObjectId(m_cause)); });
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
    refresh();
    showRelations();
}

void DetailPanel::setGraph(const Graph &graph)
{
    m_graph = graph;
    showRelations();
}

QWidget *DetailPanel::makeSummary()
{
    m_name->setObjectName(u"name"_s);
    m_why->setObjectName(u"why"_s);
    m_impact->setObjectName(u"impact"_s);
    for (Label *label : {m_kind, m_name, m_why, m_impact})
        label->makeParagraph();
    // A tool button only for its icon beside a word.
    m_state->setObjectName(u"state"_s);
    m_state->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_state->setFocusPolicy(Qt::NoFocus);
    m_state->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_goToCause->setObjectName(u"goToCause"_s);
    m_goToCause->setCursor(Qt::PointingHandCursor);
    m_goToCause->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto *title = new QHBoxLayout;
    title->addWidget(m_name, 1);
    title->addWidget(m_state, 0, Qt::AlignTop);
    auto *summary = new QWidget;
    auto *layout = new QVBoxLayout(summary);
    layout->setContentsMargins(16, 14, 16, 8);
    layout->setSpacing(6);
    layout->addWidget(m_kind);
    layout->addLayout(title);
    layout->addWidget(m_why);
    layout->addWidget(m_impact);
    layout->addWidget(m_goToCause);
    return summary;
}

void DetailPanel::refresh()
{
    const auto row = m_reconciler.rows().constFind(m_id);
    const bool exists = row != m_reconciler.rows().cend();
    setCurrentIndex(exists ? 1 : 0);
    if (!exists) {
        m_blank->showText(m_id.name.isEmpty()
                              ? tr("Select an object to see why it is in its state, and what would change.")
                              : tr("%1 %2 is gone.").arg(m_id.type.kind, m_id.path()));
        return;
    }
    m_kind->showText(m_id.namespaceName.isEmpty() ? m_id.type.kind
                                                  : tr("%1 in %2").arg(m_id.type.kind, m_id.namespaceName));
    m_name->showText(m_id.name);
    m_state->setIcon(stateIcon(row->state));
    m_state->setText(row->stateText());
    m_why->showText(oneLine(row->message, longestWhy));
    m_tabs->present(*row);
    m_actionBar->present(m_id, actions());
}

void DetailPanel::showRelations()
{
    QStringList heldUp;
    for (const ObjectId &id : m_graph.heldUpBy(m_id))
        heldUp.append(id.name);
    m_impact->showText(heldUp.isEmpty() ? QString() : tr("It holds up %1.").arg(listed(heldUp, 6)));

    m_cause = m_graph.causesOf(m_id).value(0, {m_id}).last();
    const QString cause = oneLine(m_cause.type.kind + u' ' + m_cause.name).replace(u'&', u"&&"_s);
    m_goToCause->setText(tr("First cause: %1 →").arg(cause));
    m_goToCause->setVisible(m_cause != m_id);
}

QList<Action> DetailPanel::actions() const
{
    QList<Action> actions = m_reconciler.controller().actions(m_id);
    if (m_reconciler.info().reconcileAction.isEmpty())
        actions.prepend({{}, tr("Reconcile"), m_reconciler.planFor(m_id)});
    return actions;
}

} // namespace Pilothouse
