#include "ui/page/controllerpage.h"

#include "ui/detail/detailpanel.h"
#include "ui/page/automaticswitch.h"
#include "ui/page/feednotice.h"
#include "ui/page/settingsdialog.h"
#include "ui/table/rowtable.h"
#include "ui/widgets/banner.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTimer>

namespace Pilothouse {

ControllerPage::ControllerPage(const EmbeddedController &embedded)
    : Page(embedded.reconciler.info().name, embedded.reconciler.info().title)
    , m_embedded(embedded)
    , m_reconciler(embedded.reconciler)
    , m_caveat(new Banner(u"caveat"_s, this))
    , m_automaticFault(new Banner(u"automaticFault"_s, this))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
    , m_column(new QSplitter(Qt::Vertical))
    , m_views(new QStackedWidget)
    , m_table(new RowTable(m_reconciler.info().columns, embedded.session.clock(), m_reconciler.info().title))
    , m_panel(new DetailPanel(embedded.session, &m_reconciler))
{
    Session &session = embedded.session;
    Reconciler &reconciler = embedded.reconciler;
    const AutomaticMode &mode = session.automaticMode(reconciler);
    addStateFilter(u"failing"_s, tr("Failing"), &RowFilter::failing);
    if (mode.isAvailable())
        addStateFilter(u"drifted"_s, tr("Drifted"), &RowFilter::drifted);
    if (!reconciler.info().groups.isEmpty())
        addKindFilter();
    header()->addStretch();
    if (reconciler.info().checksOnRequest) {
        QWidget *toggle = addToggle(u"checkAll"_s, tr("Check all"), [this](bool isOn) {
            m_checksAll = isOn;
            attend();
        });
        toggle->setToolTip(tr("Otherwise only the selected row is checked, and the rest show what the cluster says."));
    }
    if (mode.isAvailable())
        addAutomaticSwitch(reconciler);
    if (mode.isAvailable() || !reconciler.info().batchActions.isEmpty())
        m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);

    // From the outside in: under a style sheet, each change of parent goes through all that a widget holds.
    body()->addWidget(m_content, 1);
    m_content->addWidget(m_notice);
    m_sides = makeSides(m_column, m_panel, m_content);
    m_content->addWidget(m_sides);
    m_column->addWidget(m_views);
    m_column->setChildrenCollapsible(false);
    m_column->setHandleWidth(1);
    m_views->addWidget(m_table);

    connect(&reconciler, &Reconciler::rowsChanged, this, &ControllerPage::updateRows);
    connect(&reconciler, &Reconciler::statusChanged, this, &ControllerPage::showStatus);
    connect(m_table, &RowTable::picked, this, &ControllerPage::select);
    connect(m_table, &RowTable::pickedMany, this, &ControllerPage::presentMany);
    connect(m_panel, &DetailPanel::causeClicked, this, [this](const ObjectId &id) {
        if (m_embedded.session.authorityOn(id) == &m_reconciler)
            select(id);
        else
            emit objectRequested(id);
    });
    connect(m_panel, &DetailPanel::ownPageRequested, this, &Page::ownPageRequested);
    connect(filter(), &QLineEdit::textChanged, this, [this](const QString &text) {
        m_filter.text = text;
        applyFilter();
    });
    connect(this, &Page::filterLeft, this, [this] { m_views->currentWidget()->setFocus(); });
    connect(m_notice, &NoticeScreen::actionClicked, &session.cluster(), &Cluster::retry);
    connect(m_caveat, &Banner::actionClicked, &session.cluster(), &Cluster::retry);

    auto *staleAge = new QTimer(this);
    connect(staleAge, &QTimer::timeout, this, &ControllerPage::showStatus);
    staleAge->start(1s);
    showStatus();
}

void ControllerPage::activate()
{
    // A page is made when it is first shown, and the Overview may have started its controller long before.
    if (!std::exchange(m_wasActivated, true))
        m_reconciler.announceAll();
    m_reconciler.start();
    attend();
}

ObjectId ControllerPage::shown() const
{
    return m_panel->shown();
}

bool ControllerPage::isSettled() const
{
    return m_reconciler.isSettled() && !m_graphThrottle.isPending() && m_table->isFitted();
}

void ControllerPage::setNamespace(const QString &name)
{
    m_filter.namespaceName = name;
    if (m_automatic)
        m_automatic->setNamespace(name);
    if (!name.isEmpty() && m_panel->shown().namespaceName != name) {
        select({});
        m_hasSelected = false;
        m_graphThrottle.request();
    }
    applyFilter();
    attend();
    showStatus();
}

void ControllerPage::select(const ObjectId &id)
{
    m_hasSelected = true;
    if (id == m_panel->shown() && !m_panel->showsMany())
        return;
    m_table->select(id);
    m_panel->present(id);
    attend();
    emit selected(id);
}

void ControllerPage::selectMany(const QList<ObjectId> &ids)
{
    m_table->selectMany(ids);
    presentMany(ids);
}

void ControllerPage::presentMany(const QList<ObjectId> &ids)
{
    m_hasSelected = true;
    const QSet<ObjectId> picked(ids.cbegin(), ids.cend());
    if (std::exchange(m_picked, picked) == picked && m_panel->showsMany())
        return;
    m_panel->presentMany(ids);
    attend();
    emit selected({});
}

void ControllerPage::keepSelection()
{
    if (!m_panel->showsMany())
        m_table->select(m_panel->shown());
}

bool ControllerPage::mayOpenOn(const Decision &row) const
{
    return row.listed || (!row.missing && isFailing(row.state));
}

QList<Node> ControllerPage::nodes() const
{
    QSet<ObjectId> linked;
    for (const Decision &row : m_reconciler.rows()) {
        for (const Link &link : row.links)
            linked << row.id << link.needed;
    }
    QList<Node> nodes;
    for (const ObjectId &id : std::as_const(linked)) {
        if (const auto row = m_reconciler.rows().constFind(id); row != m_reconciler.rows().cend())
            nodes.append(*row);
    }
    return nodes;
}

void ControllerPage::attend()
{
    const QSet<ObjectId> shown = m_panel->showsMany() ? m_picked : QSet{m_panel->shown()};
    m_reconciler.attendTo([all = m_checksAll, filter = m_filter, shown](const ObjectId &id) {
        return shown.contains(id) || (all && filter.isInNamespace({id}));
    });
}

void ControllerPage::addView(QWidget *view, const QString &label)
{
    m_views->insertWidget(0, view);
    m_views->setCurrentWidget(view);
    addChoice({label, tr("Table")}, [this](int index) { m_views->setCurrentIndex(index); });
}

QWidgetList ControllerPage::addSecondView(QWidget *view, const QString &tableLabel, const QString &label)
{
    m_views->addWidget(view);
    return addChoice({tableLabel, label}, [this](int index) { m_views->setCurrentIndex(index); });
}

QHBoxLayout *ControllerPage::addStrip(QWidget *content)
{
    auto *settings = new QPushButton(tr("Settings…"));
    settings->setObjectName(u"settings"_s);
    connect(settings, &QPushButton::clicked, this, [this] { (new SettingsDialog(this, m_embedded))->open(); });
    auto *strip = new QFrame;
    strip->setObjectName(u"strip"_s);
    auto *layout = new QHBoxLayout(strip);
    layout->setContentsMargins(16, 7, 12, 7);
    layout->addWidget(content, 1);
    layout->addWidget(settings);
    body()->insertWidget(1, strip);
    return layout;
}

void ControllerPage::addUnderTable(QWidget *widget)
{
    m_column->addWidget(widget);
    m_column->setSizes({580, 420});
}

void ControllerPage::addAutomaticSwitch(Reconciler &reconciler)
{
    m_automatic = new AutomaticSwitch(m_embedded.session, reconciler);
    header()->addWidget(m_automatic);
    const AutomaticMode &mode = m_embedded.session.automaticMode(reconciler);
    connect(&mode, &AutomaticMode::changed, this,
            [this, &mode] { m_automaticFault->present(mode.outcome() ? QString() : mode.outcome().error().text()); });
}

void ControllerPage::replacePanel(QWidget *widget)
{
    QWidget *replaced = m_sides->replaceWidget(1, widget);
    replaced->setParent(this);
    replaced->hide();
    widget->show();
    widget->setFocus();
}

bool ControllerPage::isTableInView() const
{
    return m_views->currentWidget() == m_table;
}

void ControllerPage::addStateFilter(const QString &name, const QString &label, bool RowFilter::*flag)
{
    addToggle(name, label, [this, flag](bool isOn) {
        m_filter.*flag = isOn;
        applyFilter();
    });
}

void ControllerPage::addKindFilter()
{
    auto *kinds = new QComboBox;
    kinds->setObjectName(u"kinds"_s);
    kinds->setAccessibleName(tr("Kinds"));
    kinds->addItem(tr("All kinds"));
    for (const RowGroup &group : m_reconciler.info().groups)
        kinds->addItem(group.title);
    header()->addWidget(kinds);
    connect(kinds, &QComboBox::activated, this, [this](int index) {
        m_filter.kinds = m_reconciler.info().groups.value(index - 1).kinds;
        applyFilter();
    });
}

void ControllerPage::updateRows(const QList<ObjectId> &ids)
{
    QList<RowModel::Row> present;
    present.reserve(ids.size());
    QList<ObjectId> gone;
    for (const ObjectId &id : ids) {
        if (const auto row = m_reconciler.rows().constFind(id); row != m_reconciler.rows().cend() && row->listed)
            present.append(*row);
        else
            gone.append(id);
    }
    m_table->updateSoon(present, gone);
    keepSelection();
    if (!m_wasSettled && m_reconciler.isSettled())
        m_graphThrottle.requestAtOnce();
    else
        m_graphThrottle.request();
}

void ControllerPage::applyFilter()
{
    m_table->rows().setFilter(m_filter);
    // Rows that have gone out of view must not stay in a plan.
    if (m_panel->showsMany())
        select({});
    keepSelection();
    emit filterChanged(m_filter);
}

void ControllerPage::showStatus()
{
    const FeedStatus status = m_reconciler.controller().status();
    const bool hasRows = m_reconciler.tally(m_filter.namespaceName).rows > 0;
    const std::optional<Notice> notice = noticeFor(status, m_reconciler.info(), m_filter.namespaceName, hasRows);
    if (notice)
        m_notice->present(*notice);
    m_content->setCurrentIndex(notice ? 0 : 1);
    m_caveat->present(caveatFor(status, Clock::system().now()), status.isLive() ? QString() : tr("Reconnect now"));
}

void ControllerPage::rebuildGraph()
{
    // A large graph of undecided rows would only keep the real one waiting.
    if (!m_wasSettled && m_reconciler.hasBacklog()) {
        m_graphThrottle.request();
        return;
    }
    m_wasSettled = m_wasSettled || m_reconciler.isSettled();
    const Graph graph(nodes());
    m_panel->setGraph(graph);
    if (!m_hasSelected && m_reconciler.isSettled())
        selectWorst(graph);
    emit graphChanged(graph);
}

/// The page opens on the failed row that holds up most, or else on whichever needs attention first.
void ControllerPage::selectWorst(const Graph &graph)
{
    QList<const Decision *> rows;
    for (const Decision &row : m_reconciler.rows()) {
        if (mayOpenOn(row) && m_filter.isInNamespace(row))
            rows.append(&row);
    }
    const auto rank = [&graph](const Decision *row) {
        const qsizetype heldUp = row->state == State::Failed ? graph.weightAsCause(row->id) : 0;
        return std::make_tuple(urgency(row->state), -heldUp, !row->listed, std::cref(row->id));
    };
    if (!rows.isEmpty())
        select(ObjectId(std::ranges::min(rows, {}, rank)->id));
}

} // namespace Pilothouse
