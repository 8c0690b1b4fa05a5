#include "ui/pages/fleet/fleetpage.h"

#include "ui/pages/fleet/clusterpanel.h"
#include "ui/pages/fleet/contextchoice.h"
#include "ui/table/livetable.h"
#include "ui/theme/label.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/noticescreen.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QScrollBar>
#include <QSortFilterProxyModel>
#include <QSplitter>
#include <QStackedWidget>

namespace Pilothouse {

FleetPage::FleetPage(Workspace &workspace)
    : Page(name, tr("Fleet"))
    , m_workspace(workspace)
    , m_fault(new Banner(u"unsaved"_s, this))
    , m_model(new FleetModel(this))
    , m_sorted(new QSortFilterProxyModel(this))
    , m_table(new LiveTable(u"table"_s, tr("Fleet")))
    , m_content(new QStackedWidget)
    , m_panels(new QStackedWidget)
{
    header()->addStretch();
    addChoice({tr("Clusters"), tr("Releases"), tr("Causes")}, [this](int view) {
        m_view = static_cast<FleetModel::View>(view);
        m_table->sortByColumn(-1, Qt::AscendingOrder);
        m_table->setSelectionBehavior(view == 0 ? LiveTable::SelectRows : LiveTable::SelectItems);
        refresh();
    });
    addButton(u"chooseContexts"_s, tr("Contexts…"), [this] { askForContexts(); });

    m_sorted->setSourceModel(m_model);
    m_sorted->setFilterKeyColumn(-1);
    m_sorted->setFilterCaseSensitivity(Qt::CaseInsensitive);
    m_table->setModel(m_sorted);
    m_table->setAllColumnsShowFocus(false);
    m_table->sortByColumn(-1, Qt::AscendingOrder);
    auto *blank = new Label(tr("Select a cluster, or one of its releases."), Label::Tone::Muted);
    blank->setAlignment(Qt::AlignCenter);
    m_panels->addWidget(blank);
    auto *notice = new NoticeScreen;
    notice->present(
        {State::Skipped,
         tr("No contexts are chosen"),
         tr("The fleet shows Flux on several clusters at once: what fails where, and which versions differ."),
         {},
         tr("Choose contexts…")});
    m_content->addWidget(notice);
    m_content->addWidget(makeSides(m_table, m_panels));
    body()->addWidget(m_content, 1);

    connect(notice, &NoticeScreen::actionClicked, this, &FleetPage::askForContexts);
    connect(filter(), &QLineEdit::textChanged, m_sorted, &QSortFilterProxyModel::setFilterFixedString);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection &picked) {
                if (!picked.isEmpty())
                    showTarget(m_model->targetAt(m_sorted->mapToSource(picked.first().topLeft())));
            });
}

FleetPage::~FleetPage()
{
    closePanel();
}

void FleetPage::activate()
{
    const QStringList contexts = m_workspace.preferences().fleet;
    std::erase_if(m_members, [&contexts](const auto &entry) { return !contexts.contains(entry.first); });
    for (const QString &context : contexts) {
        std::unique_ptr<FleetMember> &member = m_members[context];
        if (member)
            continue;
        member = std::make_unique<FleetMember>(m_workspace, context, this);
        connect(member.get(), &FleetMember::changed, this, [this] { m_throttle.request(); });
        connect(member.get(), &FleetMember::closing, this, [this, context] {
            if (context == m_target.context)
                closePanel();
        });
    }
    m_content->setCurrentIndex(m_members.empty() ? 0 : 1);
    refresh();
}

bool FleetPage::isSettled() const
{
    return std::ranges::all_of(m_members | std::views::values, &FleetMember::isSettled) && !m_throttle.isPending()
           && m_table->isFitted();
}

void FleetPage::askForContexts()
{
    const QStringList known = m_workspace.kubeconfig().current().value_or(Kubeconfig()).contexts.keys();
    auto *dialog = new ContextChoice(this, known, m_workspace.preferences().fleet);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const Result<> saved =
            m_workspace.changePreferences([chosen = dialog->chosen()](Preferences &stored) { stored.fleet = chosen; });
        m_fault->present(saved ? QString() : saved.error().text());
        activate();
    });
    dialog->open();
}

void FleetPage::refresh()
{
    QList<Flux::ClusterSummary> clusters;
    for (const std::unique_ptr<FleetMember> &member : m_members | std::views::values)
        clusters.append(member->summary());

    // A row that comes or goes resets the table, which must cost the user neither the selection nor the place.
    const QVariant key = m_table->currentIndex().siblingAtColumn(0).data();
    const int column = m_table->currentIndex().column();
    const int scrolledTo = m_table->verticalScrollBar()->value();
    m_model->present(m_view, clusters, m_workspace.preferences());
    if (m_table->currentIndex().isValid() || !key.isValid())
        return;
    const QModelIndex row = m_sorted->match(m_sorted->index(0, 0), Qt::DisplayRole, key, 1, Qt::MatchExactly).value(0);
    const QSignalBlocker keepsThePanel(m_table->selectionModel());
    m_table->setCurrentIndex(row.siblingAtColumn(column));
    m_table->verticalScrollBar()->setValue(row.isValid() ? scrolledTo : 0);
}

void FleetPage::showTarget(const FleetModel::Target &target)
{
    if (target.context != m_target.context)
        closePanel();
    m_target = target;
    const auto member = m_members.find(target.context);
    if (member == m_members.end() || !member->second->session())
        return;
    if (!m_panel) {
        m_panel = std::make_unique<ClusterPanel>(*member->second->session(), m_workspace);
        m_panels->setCurrentIndex(m_panels->addWidget(m_panel.get()));
        connect(m_panel.get(), &ClusterPanel::windowRequested, this,
                [this] { emit windowRequested(m_target.context); });
        connect(m_panel.get(), &ClusterPanel::failed, this,
                [this](const Error &error) { m_fault->present(error.text()); });
    }
    m_panel->present(target.object);
}

void FleetPage::closePanel()
{
    m_panel.reset();
    m_target = {};
}

} // namespace Pilothouse
