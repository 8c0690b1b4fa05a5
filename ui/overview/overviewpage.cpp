#include "ui/overview/overviewpage.h"

#include "ui/page/feednotice.h"
#include "ui/page/rowtable.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/label.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QStackedWidget>
#include <QTimer>

namespace Pilothouse {
namespace {

const QString kindLabel = u"Kind"_s;
const QString impactLabel = u"Holds up"_s;

} // namespace

OverviewPage::OverviewPage(Session &session)
    : Page(u"overview"_s, tr("Overview"))
    , m_session(session)
    , m_gaps(new Banner(u"gaps"_s))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
    , m_table(new RowTable({kindLabel, impactLabel}, session.clock(), tr("First causes")))
    , m_throttle(new QTimer(this))
{
    header()->addStretch();
    header()->addWidget(new Label(tr("First causes only. Double-click one to open it."), Label::Tone::Muted));
    m_table->sortByColumn(RowModel::FirstFactColumn + 1, Qt::DescendingOrder);
    m_content->addWidget(m_notice);
    m_content->addWidget(m_table);
    body()->addWidget(m_gaps);
    body()->addWidget(m_content, 1);

    m_throttle->setSingleShot(true);
    m_throttle->setInterval(100ms);
    connect(m_throttle, &QTimer::timeout, this, &OverviewPage::refresh);
    for (const Reconciler *reconciler : session.mainReconcilers()) {
        connect(reconciler, &Reconciler::statusChanged, this, [this] {
            if (isVisible() && !m_throttle->isActive())
                m_throttle->start();
        });
    }
    connect(filter(), &QLineEdit::textChanged, this, [this](const QString &text) { m_table->setFilter({{}, text}); });
    connect(m_table, &QAbstractItemView::activated, this, &OverviewPage::open);
    connect(m_notice, &NoticeScreen::actionClicked, &session.cluster(), &Cluster::retry);
}

void OverviewPage::activate()
{
    for (Reconciler *reconciler : m_session.mainReconcilers())
        reconciler->start();
    refresh();
}

bool OverviewPage::isSettled() const
{
    const auto hasSettled = [](const Reconciler *reconciler) { return reconciler->isSettled(); };
    return std::ranges::all_of(m_session.mainReconcilers(), hasSettled) && !m_throttle->isActive();
}

void OverviewPage::setNamespace(const QString &name)
{
    m_namespace = name;
    refresh();
}

void OverviewPage::refresh()
{
    QList<Decision> causes;
    for (const Reconciler *reconciler : m_session.mainReconcilers())
        causes += firstCausesOf(*reconciler);
    const QList<ObjectId> shown = m_table->rows().ids();
    QSet<ObjectId> gone(shown.cbegin(), shown.cend());
    for (const Decision &cause : std::as_const(causes))
        gone.remove(cause.id);
    m_table->rows().update(causes, gone.values());
    showGaps(!causes.isEmpty());
}

QList<Decision> OverviewPage::firstCausesOf(const Reconciler &reconciler) const
{
    const Graph graph(reconciler.nodes());
    QList<Decision> causes;
    for (const ObjectId &id : graph.firstCauses()) {
        const QList<ObjectId> heldUp = graph.heldUpBy(id);
        const auto isInView = [this](const ObjectId &any) {
            return m_namespace.isEmpty() || any.namespaceName == m_namespace;
        };
        if (!isInView(id) && std::ranges::none_of(heldUp, isInView))
            continue;
        Decision cause = reconciler.rows().value(id);
        cause.facts = {{kindLabel, id.type.kind}, {impactLabel, heldUp.size()}};
        causes.append(cause);
    }
    return causes;
}

/// An empty list is good news only if every controller could look.
void OverviewPage::showGaps(bool hasCauses)
{
    const auto hasRows = [this](const Reconciler *reconciler) {
        return std::ranges::any_of(reconciler->rows(),
                                   [this](const Node &row) { return RowFilter{m_namespace}.isInNamespace(row); });
    };
    Notice notice{State::Ready, tr("Nothing is failing")};
    if (std::ranges::none_of(m_session.mainReconcilers(), hasRows))
        notice = {State::Skipped,
                  m_namespace.isEmpty() ? tr("Nothing to check") : tr("Nothing to check in %1").arg(m_namespace)};
    QStringList gaps;
    for (const Reconciler *reconciler : m_session.mainReconcilers()) {
        const FeedStatus status = reconciler->controller().status();
        const ControllerInfo &info = reconciler->info();
        if (status.state == FeedStatus::State::NotInstalled) {
            notice.advice += tr("%1: not installed. ").arg(info.title);
        } else if (!reconciler->isSettled()) {
            notice = {State::Pending, tr("Checking %1…").arg(info.title)};
        } else if (const auto obstacle = noticeFor(status, info, {}, true)) {
            notice = *obstacle;
            gaps.append(tr("%1: %2").arg(info.title, obstacle->cause));
        } else if (const QString caveat = caveatFor(status, Clock::system().now()); !caveat.isEmpty()) {
            gaps.append(tr("%1: %2").arg(info.title, caveat));
        }
    }
    m_gaps->present(gaps.join(u'\n'));
    m_notice->present(notice);
    m_content->setCurrentIndex(hasCauses ? 1 : 0);
}

void OverviewPage::open(const QModelIndex &index)
{
    const ObjectId id = m_table->idAt(index);
    for (const Reconciler *reconciler : m_session.mainReconcilers()) {
        if (reconciler->rows().contains(id))
            emit openRequested(reconciler->info().name, id);
    }
}

} // namespace Pilothouse
