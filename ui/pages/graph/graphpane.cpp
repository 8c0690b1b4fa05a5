#include "ui/pages/graph/graphpane.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "ui/pages/graph/flowlayout.h"
#include "ui/pages/graph/graphview.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QPushButton>

namespace Pilothouse {
namespace {

/// With more first causes than these, their names would leave no room for the rest. Only the weightiest are then named.
constexpr qsizetype mostPinnedCauses = 40;
constexpr qsizetype weightiestCauses = 6;
constexpr qsizetype mostRevealedMatches = 60;

class Legend : public QWidget
{
public:
    Legend() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(interfaceFont(11));
        const qreal middle = height() / 2.0;
        qreal x = 1;
        for (const auto kind : {Link::Kind::DependsOn, Link::Kind::Source, Link::Kind::Parent, Link::Kind::Variables}) {
            painter.setPen(EdgeItem::penFor(kind));
            painter.drawLine(QLineF(x, middle, x + 22, middle));
            painter.setPen(Theme::current().muted);
            painter.drawText(QRectF(x + 28, 0, width(), height()), Qt::AlignVCenter, linkKindName(kind));
            x += painter.fontMetrics().horizontalAdvance(linkKindName(kind)) + 42;
        }
    }
};

bool isWorkload(const GroupKind &type)
{
    return type == deploymentKind || type == statefulSetKind || type == daemonSetKind || type == cronJobKind
           || type == jobKind;
}

ObjectId releaseBehind(const Node &workload)
{
    return workload.links.value(0).needed;
}

} // namespace

GraphPane::GraphPane()
    : m_scene(new GraphScene(this))
    , m_view(new GraphView(m_scene))
    , m_legend(new Legend)
    , m_leftOut(new Label({}, Label::Tone::Muted))
    , m_focus(new QPushButton(tr("Focus")))
    , m_regroup(new QPushButton)
    , m_unfold(new QPushButton)
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view, 1);
    layout->addWidget(makeControls());
    setFocusProxy(m_view);
    connect(m_view, &GraphView::picked, this, [this](const ObjectId &id) {
        emit picked(m_highlights.stateless.contains(id) ? releaseBehind(m_graph.nodes().value(id)) : id);
    });
    // Queued, since each may replace the item that was clicked.
    connect(m_view, &GraphView::guestsToggled, this, &GraphPane::toggleGuests, Qt::QueuedConnection);
    connect(m_view, &GraphView::boxToggled, this, &GraphPane::toggleBox, Qt::QueuedConnection);
    connect(m_view, &GraphView::focusToggled, m_focus, &QPushButton::click);
    connect(m_view, &GraphView::resized, this, &GraphPane::followRoom);
}

void GraphPane::setGraph(const Graph &graph, const GraphExtras &extras)
{
    QList<Node> workloads;
    m_highlights.marks = extras.marks;
    m_highlights.stateless.clear();
    for (const auto &[release, products] : extras.products.asKeyValueRange()) {
        for (const ObjectId &id : graph.nodes().contains(release) ? products : QList<ObjectId>()) {
            if (!isWorkload(id.type) || graph.nodes().contains(id))
                continue;
            workloads.append(
                {id, State::Ready, tr("The release %1 makes it.").arg(release.name), {{release, Link::Kind::Maker}}});
            m_highlights.stateless.insert(id);
        }
    }
    m_graph = workloads.isEmpty() ? graph : Graph(graph.nodes().values() + workloads);
    m_outlined.clear();
    refresh();
}

void GraphPane::setFilter(const RowFilter &filter)
{
    m_highlights.filter = filter;
    refresh();
}

void GraphPane::setSelected(const ObjectId &id)
{
    m_highlights.selected = id;
    // The focus stays where it is while the user moves about in it.
    if (m_focused && !wantedNodes().contains(id))
        m_focused = m_graph.nodes().contains(id) ? std::optional(id) : std::nullopt;
    refresh();
    m_view->setSelected(id);
}

void GraphPane::pickNextMatch()
{
    const RowFilter &filter = m_highlights.filter;
    QList<ObjectId> matches = (wantedNodes() - m_highlights.stateless).values();
    matches.removeIf([&](const ObjectId &id) { return !filter.matches(m_graph.nodes().value(id)); });
    std::ranges::sort(matches);
    // Those whose name matches come before those that only mention it.
    std::ranges::stable_partition(matches, [&filter](const ObjectId &id) {
        return id.name.contains(filter.text.trimmed(), Qt::CaseInsensitive);
    });
    if (!matches.isEmpty())
        emit picked(matches.at((matches.indexOf(m_highlights.selected) + 1) % matches.size()));
}

void GraphPane::hideLegend()
{
    m_hasLegend = false;
    m_legend->hide();
}

QWidget *GraphPane::makeControls()
{
    auto *bar = new QFrame;
    bar->setObjectName(u"graphControls"_s);
    auto *layout = new QHBoxLayout(bar);
    layout->setContentsMargins(16, 5, 8, 5);
    layout->setSpacing(4);
    m_leftOut->setObjectName(u"leftOut"_s);
    m_leftOut->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout->addWidget(m_legend, 1);
    layout->addWidget(m_leftOut, 1);

    m_regroup->setObjectName(u"regroup"_s);
    connect(m_regroup, &QPushButton::clicked, this, [this] {
        m_grouping = m_outline.grouping == Grouping::Namespace ? Grouping::Parent : Grouping::Namespace;
        m_choices.opened.clear();
        m_outlined.clear();
        refresh();
    });
    m_unfold->setObjectName(u"unfold"_s);
    connect(m_unfold, &QPushButton::clicked, this, [this] {
        const bool areAllOpen = std::ranges::all_of(m_scene->layout().boxes, &GraphLayout::Box::isOpen);
        for (const Outline::Group &group : std::as_const(m_outline.groups))
            m_choices.opened.insert(group.title, !areAllOpen);
        refresh();
    });
    m_focus->setObjectName(u"focus"_s);
    m_focus->setCheckable(true);
    m_focus->setToolTip(tr("Shows only what the selection needs, and what needs it (F)"));
    connect(m_focus, &QPushButton::clicked, this, &GraphPane::setFocused);
    for (QPushButton *button : {m_regroup, m_unfold, m_focus})
        layout->addWidget(button);

    const auto addControl = [&](const QString &text, const QString &name, const QString &key,
                                void (GraphView::*action)()) {
        auto *button = new QPushButton(text);
        button->setAccessibleName(name);
        button->setToolTip(u"%1 (%2)"_s.arg(name, key));
        connect(button, &QPushButton::clicked, m_view, action);
        layout->addWidget(button);
    };
    addControl(u"−"_s, tr("Zoom out"), u"-"_s, &GraphView::zoomOut);
    addControl(u"+"_s, tr("Zoom in"), u"+"_s, &GraphView::zoomIn);
    addControl(tr("Fit"), tr("Fit the whole graph"), u"0"_s, &GraphView::fitAll);
    showControls();
    return bar;
}

QSet<ObjectId> GraphPane::wantedNodes() const
{
    return m_focused ? nodesRelatedTo(m_graph, *m_focused) : nodesAround(m_graph, m_highlights.filter.namespaceName);
}

void GraphPane::refresh()
{
    if (m_focused && !m_graph.nodes().contains(*m_focused))
        m_focused.reset();
    const QSet<ObjectId> wanted = wantedNodes();
    // A flow's layout cannot be interrupted. Whatever changes during one is picked up when it ends.
    if (!m_isArranging && (wanted - m_highlights.stateless).size() > largestFlow) {
        arrangeMap(wanted);
    } else if (!m_isArranging) {
        QSet<ObjectId> flowing = wanted;
        flowing.removeIf([this](const ObjectId &id) {
            const ObjectId release = releaseBehind(m_graph.nodes().value(id));
            return m_highlights.stateless.contains(id) && !m_choices.unfolded.contains(release) && release != m_focused;
        });
        if (GraphShape shape = GraphShape::of(m_graph, flowing);
            shape != m_flow.value_or(GraphShape()) || m_scene->layout().isMap())
            arrangeFlow(std::move(shape), m_scope.token());
    }
    present();
    const bool isWhole = !m_focused && m_highlights.filter.namespaceName.isEmpty();
    m_leftOutCount = isWhole ? 0 : (nodesAround(m_graph, {}) - wanted - m_highlights.stateless).size();
    showControls();
}

void GraphPane::present()
{
    m_scene->present(m_graph, m_highlights);
    m_view->sceneRecoloured();
}

void GraphPane::arrangeMap(const QSet<ObjectId> &nodes)
{
    pinFirstCauses(nodes);
    m_choices.room = m_view->viewport()->size();
    m_choices.revealed = {m_highlights.selected};
    for (const Node &node : m_highlights.filter.isSearching() ? m_graph.nodes() : QMap<ObjectId, Node>()) {
        if (m_choices.revealed.size() <= mostRevealedMatches && nodes.contains(node.id)
            && m_highlights.filter.matches(node))
            m_choices.revealed.insert(node.id);
    }
    const bool isOutlined = std::exchange(m_outlined, nodes) == nodes;
    const Outline outline = isOutlined ? m_outline : Outline::of(m_graph, nodes, m_grouping);
    if (!m_flow && outline == m_outline && m_choices == m_laidOutChoices)
        return;
    m_flow.reset();
    m_outline = outline;
    layOutOutline();
}

bool GraphPane::layOutOutline()
{
    m_laidOutChoices = m_choices;
    const GraphLayout layout = layOutMap(m_outline, m_choices);
    if (layout == m_scene->layout())
        return false;
    const bool isAnotherPicture = !m_scene->layout().isMap();
    m_scene->arrange(layout);
    m_view->sceneArranged(isAnotherPicture);
    return true;
}

/// Only a map depends on it.
void GraphPane::followRoom()
{
    const QSizeF room = m_view->viewport()->size();
    if (std::exchange(m_choices.room, room) == room || !m_scene->layout().isMap() || m_isArranging)
        return;
    if (layOutOutline()) {
        present();
        showControls();
    }
}

void GraphPane::pinFirstCauses(const QSet<ObjectId> &nodes)
{
    QList<ObjectId> causes = m_graph.firstCauses();
    causes.removeIf([&nodes](const ObjectId &id) { return !nodes.contains(id); });
    const QList<ObjectId> named = causes.size() > mostPinnedCauses ? causes.first(weightiestCauses) : causes;
    const QSet<ObjectId> wanted(named.cbegin(), named.cend());
    m_choices.pinned += wanted;
    if (m_choices.pinned.size() > std::max(wanted.size() * 2, weightiestCauses * 2))
        m_choices.pinned = wanted;
    m_unpinnedCauses =
        std::ranges::count_if(causes, [this](const ObjectId &id) { return !m_choices.pinned.contains(id); });
}

Task<> GraphPane::arrangeFlow(GraphShape shape, StopToken stop)
{
    m_isArranging = true;
    const auto work = [shape, sizes = CardItem::sizesFor(shape.nodes)] { return layOutFlow(shape, sizes); };
    const std::optional<GraphLayout> layout = co_await onWorker(work, stop);
    if (!layout)
        co_return;
    m_isArranging = false;
    const bool isAnotherPicture = m_scene->layout().isMap() || m_focused;
    m_flow = shape;
    m_scene->arrange(*layout);
    present();
    m_view->sceneArranged(isAnotherPicture);
    refresh();
}

void GraphPane::showControls()
{
    const GraphLayout &layout = m_scene->layout();
    QStringList notes;
    if (m_leftOutCount > 0)
        notes
            << (m_focused ? tr("%L1 more outside the focus") : tr("%L1 more in other namespaces")).arg(m_leftOutCount);
    if (layout.isMap() && m_unpinnedCauses > 0)
        notes << tr("%L1 more first causes are folded").arg(m_unpinnedCauses);
    if (layout.isMap() && m_outline.undrawnLinks > 0)
        notes << tr("%1 on selection").arg(counted(m_outline.undrawnLinks, u"more link"_s));
    m_leftOut->setText(notes.join(u" · "));
    m_legend->setVisible(m_hasLegend && notes.isEmpty() && !layout.isMap());
    m_leftOut->setVisible(m_legend->isHidden());
    m_regroup->setVisible(layout.isMap());
    m_regroup->setText(m_outline.grouping == Grouping::Namespace ? tr("Group by parent") : tr("Group by namespace"));
    m_unfold->setVisible(layout.isMap());
    m_unfold->setText(std::ranges::all_of(layout.boxes, &GraphLayout::Box::isOpen) ? tr("Fold all") : tr("Open all"));
    m_focus->setEnabled(m_focused || m_graph.nodes().contains(m_highlights.selected));
    m_focus->setChecked(m_focused.has_value());
}

void GraphPane::toggleGuests(const ObjectId &id)
{
    if (!m_choices.unfolded.remove(id))
        m_choices.unfolded.insert(id);
    refresh();
}

void GraphPane::toggleBox(const QString &title)
{
    for (const GraphLayout::Box &box : m_scene->layout().boxes) {
        if (box.title == title)
            m_choices.opened.insert(title, !box.isOpen);
    }
    refresh();
}

void GraphPane::setFocused(bool isFocused)
{
    m_focused = isFocused ? std::optional(m_highlights.selected) : std::nullopt;
    refresh();
}

} // namespace Pilothouse
