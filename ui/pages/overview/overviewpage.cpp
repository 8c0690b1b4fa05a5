#include "ui/pages/overview/overviewpage.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/incidents/report.h"
#include "ui/detail/inspector.h"
#include "ui/page/feednotice.h"
#include "ui/pages/graph/graphimage.h"
#include "ui/pages/graph/graphpane.h"
#include "ui/table/rowtable.h"
#include "ui/widgets/banner.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QLineEdit>
#include <QSplitter>
#include <QStackedWidget>

namespace Pilothouse {
namespace {

using Incidents::Incident;

const QString rankLabel = u"Rank"_s;
const QString sinceLabel = u"Since"_s;
constexpr Duration longestNew = 10min;

Decision rowOf(const Incident &incident, qsizetype rank, const QDateTime &since, const QDateTime &now)
{
    Decision row{incident.cause};
    row.message = incident.summary();
    const bool isNew = since.isValid() && now < since + longestNew;
    row.facts = {{kindLabel, row.id.type.kind},
                 {sinceLabel, since.isValid() ? since : QVariant(), isNew ? u"new"_s : QString(), isNew},
                 {rankLabel, rank}};
    return row;
}

ObjectId causeOf(const Incident &incident)
{
    return incident.cause.id;
}

} // namespace

OverviewPage::OverviewPage(Session &session, const Inspector::Furnisher &furnish)
    : Page(name, tr("Overview"))
    , m_session(session)
    , m_gaps(new Banner(u"gaps"_s, this))
    , m_exported(new Banner(u"exported"_s, this))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
    , m_table(new RowTable({kindLabel, sinceLabel, rankLabel}, session.clock(), tr("First causes")))
    , m_graph(new GraphPane)
    , m_inspector(new Inspector(session, furnish))
{
    header()->addStretch();
    m_open = addButton(u"openPage"_s, tr("Open its page"), [this] { emit ownPageRequested(shown()); });
    m_export = addButton(u"export"_s, tr("Export…"), [this] { askWhereToExport(); });
    m_export->setToolTip(tr("Saves this incident as Markdown, with its picture."));
    makeLayout();

    connect(&session.tracer(), &Incidents::Tracer::changed, this, [this] {
        noteArrivals();
        if (isVisible())
            refresh();
    });
    connect(filter(), &QLineEdit::textChanged, this,
            [this](const QString &text) { m_table->rows().setFilter({{}, text}); });
    connect(m_table, &RowTable::picked, this, [this](const ObjectId &id) {
        m_centre = id;
        select(id);
    });
    connect(m_table, &QAbstractItemView::activated, this, [this] { emit ownPageRequested(m_centre); });
    connect(m_graph, &GraphPane::picked, this, [this](const ObjectId &id) {
        select(m_session.tracer().map().graph().nodes().contains(id) ? id : m_centre);
    });
    connect(m_inspector, &Inspector::causeClicked, this, &OverviewPage::select);
    connect(m_inspector, &Inspector::ownPageRequested, this, &Page::ownPageRequested);
    connect(m_notice, &NoticeScreen::actionClicked, &session.cluster(), &Cluster::retry);
}

void OverviewPage::makeLayout()
{
    m_table->sortByColumn(RowModel::FirstFactColumn + 2, Qt::AscendingOrder);
    m_graph->hideLegend();
    auto *column = new QSplitter(Qt::Vertical);
    column->addWidget(m_table);
    column->addWidget(m_graph);
    column->setChildrenCollapsible(false);
    column->setHandleWidth(1);
    column->setSizes({520, 480});
    m_content->addWidget(m_notice);
    m_content->addWidget(makeSides(column, m_inspector));
    body()->addWidget(m_content, 1);
}

void OverviewPage::activate()
{
    m_session.tracer().start();
    refresh();
    m_inspector->attend();
}

bool OverviewPage::isSettled() const
{
    return m_session.tracer().isComplete() && !m_graph->isArranging();
}

void OverviewPage::setNamespace(const QString &name)
{
    m_namespace = name;
    m_centre = {};
    m_inspector->present({});
    refresh();
}

void OverviewPage::select(const ObjectId &id)
{
    const Incidents::CauseMap &map = m_session.tracer().map();
    if (!map.around(m_centre).nodes().contains(id)) {
        m_centre = id;
        m_session.tracer().follow(id);
    }
    const bool isNew = id != shown();
    m_inspector->present(id);
    refresh();
    if (isNew)
        emit selected(id);
}

ObjectId OverviewPage::shown() const
{
    return m_inspector->shown();
}

void OverviewPage::refresh()
{
    const Incidents::Tracer &tracer = m_session.tracer();
    m_incidents = tracer.map().incidentsIn(m_namespace);

    const QList<ObjectId> listed = m_table->rows().ids();
    QSet<ObjectId> gone(listed.cbegin(), listed.cend());
    QList<RowModel::Row> rows;
    for (const Incident &incident : std::as_const(m_incidents)) {
        rows.append(rowOf(incident, rows.size() + 1, sinceOf(incident), m_session.clock().now()));
        gone.remove(incident.cause.id);
    }
    m_table->rows().update(rows, gone.values());
    if (m_centre.name.isEmpty() && tracer.isComplete() && !rows.isEmpty()) {
        m_centre = rows.first().id;
        m_inspector->present(m_centre);
        if (isVisible())
            emit selected(m_centre);
    }
    showGraph();
    showGaps(!rows.isEmpty() || !m_centre.name.isEmpty());
}

void OverviewPage::noteArrivals()
{
    const Incidents::Tracer &tracer = m_session.tracer();
    if (!tracer.isComplete())
        return;
    // Nothing is known of the age of those that were there at the first look.
    const QDateTime arrival = m_arrivals ? m_session.clock().now() : QDateTime();
    const auto earlier = m_arrivals.value_or(QHash<ObjectId, QDateTime>());
    QHash<ObjectId, QDateTime> &current = m_arrivals.emplace();
    for (const Incident &incident : tracer.map().incidents())
        current.insert(incident.cause.id, earlier.value(incident.cause.id, arrival));
}

QDateTime OverviewPage::sinceOf(const Incident &incident) const
{
    return incident.since.isValid() || !m_arrivals ? incident.since : m_arrivals->value(incident.cause.id);
}

void OverviewPage::showGraph()
{
    m_table->select(m_centre);
    m_graph->setGraph(m_session.tracer().map().around(m_centre));
    m_graph->setSelected(shown());
    m_inspector->refresh();
    m_open->setEnabled(m_session.reconcilerOf(shown()) || !m_session.tracer().map().detailsOf(shown()).uid.isEmpty());
    m_export->setEnabled(std::ranges::contains(m_incidents, m_centre, causeOf));
}

/// An empty list is good news only if every controller could look.
void OverviewPage::showGaps(bool hasCauses)
{
    const auto hasRows = [this](const Reconciler *reconciler) {
        return std::ranges::any_of(reconciler->rows(),
                                   [this](const Node &row) { return RowFilter{m_namespace}.isInNamespace(row); });
    };
    Notice notice{State::Ready, tr("Nothing is failing")};
    if (std::ranges::none_of(m_session.reconcilers(), hasRows))
        notice = {State::Skipped,
                  m_namespace.isEmpty() ? tr("Nothing to check") : tr("Nothing to check in %1").arg(m_namespace)};
    if (!m_session.tracer().isComplete())
        notice = {State::Pending, tr("Checking…")};
    QMap<QString, QStringList> gaps;
    bool isChecking = false;
    for (const Reconciler *reconciler : m_session.reconcilers()) {
        const FeedStatus status = reconciler->controller().status();
        const ControllerInfo &info = reconciler->info();
        if (status.state == FeedStatus::State::NotInstalled) {
            notice.advice += tr("%1: not installed. ").arg(info.title);
        } else if (!reconciler->isSettled()) {
            const bool isAlone = !std::exchange(isChecking, true);
            notice = {State::Pending, isAlone ? tr("Checking %1…").arg(info.title) : tr("Checking…")};
        } else if (const auto obstacle = noticeFor(status, info, {}, true)) {
            notice = *obstacle;
            gaps[obstacle->title + u'.'].append(info.title);
        } else if (const QString caveat = caveatFor(status, Clock::system().now()); !caveat.isEmpty()) {
            gaps[caveat].append(info.title);
        }
    }
    QStringList lines;
    for (const auto &[gap, titles] : gaps.asKeyValueRange())
        lines.append(tr("%1: %2").arg(listed(titles, titles.size()), gap));
    if (const QStringList unread = m_session.tracer().unreadKinds(); !unread.isEmpty())
        lines.append(tr("You may not list these, so trouble in them may go unseen: %1.").arg(unread.join(u", ")));
    m_gaps->present(lines.join(u'\n'));
    m_notice->present(notice);
    m_content->setCurrentIndex(hasCauses ? 1 : 0);
}

void OverviewPage::askWhereToExport()
{
    const auto incident = std::ranges::find(m_incidents, m_centre, causeOf);
    if (incident == m_incidents.end())
        return;
    auto *dialog = new QFileDialog(this, tr("Export Incident"), {}, tr("Markdown (*.md)"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(u"md"_s);
    dialog->selectFile(u"incident-%1.md"_s.arg(m_session.clock().now().toString(u"yyyyMMdd-HHmmss")));
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, chosen = *incident](const QString &path) { exportTo(path, chosen, m_scope.token()); });
    dialog->open();
}

Task<> OverviewPage::exportTo(QString path, Incident incident, StopToken stop)
{
    const Incidents::CauseMap map = m_session.tracer().map();
    const Result<QByteArray> image = co_await graphImage(map.around(incident.cause.id), ImageFormat::Png, stop);
    if (stop.stop_requested())
        co_return;
    // Named after the whole of the file that the user has agreed to, so that it replaces no picture of theirs.
    const QString picture = path + u".png"_s;
    const Incidents::Occasion occasion{m_session.cluster().config().name, m_session.clock().now(),
                                       QFileInfo(picture).fileName()};
    const Result<> saved =
        image.and_then([&](const QByteArray &bytes) { return saveFile(picture, bytes); }).and_then([&] {
            return saveFile(path, markdownOf(incident, map.graph(), occasion).toUtf8());
        });
    m_exported->present(saved ? tr("Saved %1, and its picture beside it.").arg(path) : saved.error().text());
}

} // namespace Pilothouse
