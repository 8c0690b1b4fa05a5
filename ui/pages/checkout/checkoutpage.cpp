#include "ui/pages/checkout/checkoutpage.h"

#include "core/base/text.h"
#include "core/runtime/running/reconciler.h"
#include "ui/pages/checkout/changesview.h"
#include "ui/pages/checkout/checkoutpanel.h"
#include "ui/pages/graph/graphpane.h"
#include "ui/pages/repository/repository.h"
#include "ui/pages/repository/repositorybar.h"
#include "ui/pages/repository/startscreen.h"
#include "ui/table/rowtable.h"
#include "ui/widgets/banner.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTimer>

namespace Pilothouse {

using namespace Flux;

namespace {

const QString objectsColumn = u"Objects"_s;
const QString noteColumn = u"Note"_s;

QString markFor(Discrepancy::Kind kind)
{
    constexpr std::array marks{"checkout only", "cluster only", "differs", "fails in cluster"};
    return QString::fromLatin1(marks.at(std::to_underlying(kind)));
}

} // namespace

CheckoutPage::CheckoutPage(Repository &repository, Reconciler *cluster)
    : Page(name, tr("Checkout"))
    , m_repository(repository)
    , m_cluster(cluster)
    , m_caveat(new Banner(u"caveat"_s, this))
    , m_content(new QStackedWidget)
    , m_start(new StartScreen(repository))
    , m_views(new QStackedWidget)
    , m_graph(new GraphPane)
    , m_table(new RowTable({kindLabel, objectsColumn, noteColumn}, Clock::system(),
                           tr("Kustomizations and releases in the checkout")))
    , m_panel(new CheckoutPanel(repository))
    , m_throttle(new QTimer(this))
{
    m_views->addWidget(m_graph);
    m_views->addWidget(m_table);
    m_views->addWidget(new ChangesView(repository));
    m_content->addWidget(m_start);
    m_content->addWidget(makeSides(m_views, m_panel));
    body()->addWidget(new RepositoryBar(repository));
    body()->addWidget(m_content, 1);
    makeHeader();

    m_throttle->setSingleShot(true);
    connect(m_throttle, &QTimer::timeout, this, &CheckoutPage::refresh);
    connect(&repository, &Repository::changed, this, &CheckoutPage::scheduleRefresh);
    if (cluster) {
        const auto follow = [this] {
            if (m_side != Side::Checkout)
                scheduleRefresh();
        };
        connect(cluster, &Reconciler::rowsChanged, this, follow);
        connect(cluster, &Reconciler::statusChanged, this, follow);
    }
    connect(m_graph, &GraphPane::picked, this, &CheckoutPage::select);
    connect(m_table, &RowTable::picked, this, &CheckoutPage::select);
    connect(m_panel, &CheckoutPanel::causeClicked, this, &CheckoutPage::select);
    connect(m_panel, &CheckoutPanel::locationClicked, &repository, &Repository::openInEditor);
    connect(m_start, &StartScreen::openRequested, this, &CheckoutPage::openRequested);
    connect(m_caveat, &Banner::actionClicked, this, [this] { m_repository.checkout()->refresh(); });
    connect(filter(), &QLineEdit::textChanged, this, [this](const QString &text) {
        m_filter.text = text;
        applyFilter();
    });
    connect(filter(), &QLineEdit::returnPressed, m_graph, &GraphPane::pickNextMatch);
    connect(this, &Page::filterLeft, this, [this] { m_views->currentWidget()->setFocus(); });
    refresh();
}

void CheckoutPage::makeHeader()
{
    m_controls = {filter(), addToggle(u"failing"_s, tr("Failing"), [this](bool isOn) {
                      m_filter.failing = isOn;
                      applyFilter();
                  })};
    header()->addStretch();
    if (m_cluster) {
        m_controls += addChoice({tr("Checkout"), tr("Cluster"), tr("Both")}, [this](int index) {
            m_side = static_cast<Side>(index);
            if (m_side != Side::Checkout)
                m_cluster->start();
            refresh();
        });
        header()->addSpacing(14);
    }
    m_controls += addChoice({tr("Graph"), tr("Table"), tr("Changes")}, [this](int index) {
        m_views->setCurrentIndex(index);
        const bool showsChanges = qobject_cast<ChangesView *>(m_views->currentWidget()) != nullptr;
        m_panel->setHidden(showsChanges);
        if (showsChanges && m_repository.base().isEmpty())
            findChild<RepositoryBar *>()->focusBase();
    });
}

void CheckoutPage::activate()
{
    m_repository.resume();
}

bool CheckoutPage::isSettled() const
{
    const bool isRendering = m_repository.isOpening() || (m_repository.checkout() && m_repository.checkout()->isBusy());
    return !isRendering && !m_throttle->isActive() && !m_graph->isArranging()
           && (m_side == Side::Checkout || m_cluster->isSettled());
}

Result<> CheckoutPage::outcome() const
{
    const Flux::LiveCheckout *live = m_repository.checkout();
    if (live && !live->checkout())
        return failure(live->checkout().error());
    return m_repository.outcome();
}

void CheckoutPage::setNamespace(const QString &namespaceName)
{
    m_filter.namespaceName = namespaceName;
    applyFilter();
}

const Report &CheckoutPage::report() const
{
    static const Report none;
    return m_repository.checkout() ? m_repository.checkout()->report() : none;
}

void CheckoutPage::scheduleRefresh()
{
    // News of progress can wait, and a new report cannot.
    if (m_drawn && !m_drawn->isSharedWith(report().rows))
        m_throttle->start(0ms);
    else if (!m_throttle->isActive())
        m_throttle->start(30ms);
}

void CheckoutPage::refresh()
{
    const bool hasGraph = !m_start->refresh();
    m_content->setCurrentIndex(hasGraph ? 1 : 0);
    for (QWidget *control : std::as_const(m_controls))
        control->setVisible(hasGraph);
    const LiveCheckout *live = m_repository.checkout();
    m_caveat->present(caveat(), live && !live->caveat().isEmpty() ? tr("Render again") : QString());

    // Most news is of progress, and comes while the render needs the cores.
    const bool isSame =
        m_side == Side::Checkout && m_drawn && m_drawn->isSharedWith(report().rows) && m_drawnMarks == marks();
    if (!isSame)
        draw();

    const bool hasVanished = !m_selected.name.isEmpty() && !m_shown.graph.nodes().contains(m_selected);
    m_hasSelected = m_hasSelected && hasGraph && !hasVanished;
    if (!m_hasSelected && hasGraph && !live->isBusy())
        selectWorst();
    showSelected();
}

void CheckoutPage::draw()
{
    if (m_side == Side::Checkout || !clusterCaveat().isEmpty())
        m_shown = {report().graph(), {}};
    else if (m_side == Side::Cluster)
        m_shown = {Graph(m_cluster->nodes()), {}};
    else
        m_shown = Overlay::of(report(), m_cluster->rows());
    m_drawn = m_side == Side::Checkout ? std::optional(report().rows) : std::nullopt;
    m_drawnMarks = marks();
    m_graph->setGraph(m_shown.graph, {m_drawnMarks, products()});
    fillTable();
}

/// The failure that holds up most, or else the most warnings. Selecting a healthy parent would only draw all its edges.
void CheckoutPage::selectWorst()
{
    const auto rank = [this](const Row *row) {
        const bool isQuiet = !isFailing(row->state);
        return std::tuple(isQuiet, isQuiet ? 0 : urgency(row->state), -m_shown.graph.weightAsCause(row->id),
                          -row->warnings.size());
    };
    QList<const Row *> rows = report().listedWithMakers();
    rows.removeIf([](const Row *row) {
        const bool isImplied = row->kustomization && row->kustomization->isImplied;
        return isImplied && row->state == State::Ready && row->warnings.isEmpty();
    });
    const Row worst = rows.isEmpty() ? Row() : *std::ranges::min(rows, {}, rank);
    if (isFailing(worst.state) || !worst.warnings.isEmpty() || rows.size() == 1)
        select(worst.id);
}

QString CheckoutPage::clusterCaveat() const
{
    if (m_side == Side::Checkout)
        return {};
    const FeedStatus status = m_cluster->controller().status();
    if (status.isLoading())
        return tr("Reading the cluster…");
    if (!status.isLive())
        return tr("The cluster cannot be read, so this is the checkout alone. %1").arg(status.error.message);
    return {};
}

QString CheckoutPage::caveat() const
{
    const LiveCheckout *live = m_repository.checkout();
    if (!live || !live->checkout())
        return {};
    QStringList lines{live->caveat(), clusterCaveat()};
    if (const Checkout &checkout = *live->checkout(); checkout.absolutePath(checkout.root) != m_repository.folder())
        lines.append(checkout.rootNote());
    if (!live->diff())
        lines.append(live->diff().error().text());
    if (m_side == Side::Both && !m_cluster->controller().status().limitedTo.isEmpty())
        lines.append(tr("You may see only %1 in the cluster.").arg(listed(m_cluster->controller().status().limitedTo)));
    lines.removeAll(QString());
    return lines.join(u'\n');
}

/// A node has room for one mark, so the later ones here replace the earlier.
QHash<ObjectId, QString> CheckoutPage::marks() const
{
    QHash<ObjectId, QString> marks;
    if (m_side == Side::Cluster || !m_repository.checkout())
        return marks;
    for (const Row &row : report().rows) {
        if (!row.warnings.isEmpty())
            marks.insert(row.id, counted(row.warnings.size(), u"warning"_s));
    }
    for (const KustomizationDiff &diff : m_repository.checkout()->diff().value_or(RenderDiff()).kustomizations) {
        for (const ObjectDiff &object : diff.objects) {
            marks.insert(diff.id, changeName(diff.change));
            if (const std::optional<ObjectId> &maker = object.maker)
                marks.insert(*maker, changeName(Change::Changed));
        }
    }
    for (const auto &[id, discrepancy] : m_shown.discrepancies.asKeyValueRange())
        marks.insert(id, markFor(discrepancy.kind));
    return marks;
}

QHash<ObjectId, QList<ObjectId>> CheckoutPage::products() const
{
    QHash<ObjectId, QList<ObjectId>> products;
    for (const Row &row : m_side == Side::Cluster ? QMap<ObjectId, Row>() : report().rows) {
        for (const RenderedObject &object : row.installation ? row.objects() : QList<RenderedObject>())
            products[row.id].append(object.id);
    }
    return products;
}

void CheckoutPage::fillTable()
{
    QList<RowModel::Row> present;
    const QList<ObjectId> known = m_table->rows().ids();
    QSet<ObjectId> gone(known.cbegin(), known.cend());
    const QMap<ObjectId, Row> rendered = m_side == Side::Cluster ? QMap<ObjectId, Row>() : report().rows;
    for (const Node &node : m_shown.graph.nodes()) {
        if (const Row bare{node}; !bare.isListed() && !bare.isMaker())
            continue;
        const auto row = rendered.constFind(node.id);
        const bool hasObjects = row != rendered.cend() && row->output && row->isRendered();
        Decision decision{node};
        decision.facts = {{kindLabel, node.id.type.kind},
                          {objectsColumn, hasObjects ? QVariant(row->objects().size()) : QVariant()},
                          {noteColumn, m_drawnMarks.value(node.id)}};
        present.append(decision);
        gone.remove(node.id);
    }
    m_table->rows().update(present, gone.values());
    m_table->select(m_selected);
}

void CheckoutPage::applyFilter()
{
    m_table->rows().setFilter(m_filter);
    m_table->select(m_selected);
    m_graph->setFilter(m_filter);
}

void CheckoutPage::select(const ObjectId &id)
{
    m_hasSelected = true;
    m_selected = id;
    m_table->select(id);
    m_graph->setSelected(id);
    showSelected();
}

void CheckoutPage::showSelected()
{
    if (!m_shown.graph.nodes().contains(m_selected) || !m_repository.checkout()) {
        m_panel->clear();
        return;
    }
    const Row bare{m_shown.graph.nodes().value(m_selected)};
    CheckoutPanel::Subject subject{m_side == Side::Cluster ? bare : report().rows.value(m_selected, bare)};
    subject.againstCluster = m_shown.discrepancies.value(m_selected).details;
    if (const Result<RenderDiff> &diff = m_repository.checkout()->diff(); diff && !m_repository.base().isEmpty())
        subject.changes = diff->about(subject.row);
    m_panel->present(subject, m_shown.graph);
}

} // namespace Pilothouse
