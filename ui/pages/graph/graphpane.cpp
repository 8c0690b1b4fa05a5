#include "ui/pages/graph/graphpane.h"

#include "controllers/kustomizations/objects/fluxobject.h"
#include "ui/pages/graph/graphview.h"
#include "ui/theme/label.h"
#include "ui/theme/theme.h"

#include <QBoxLayout>
#include <QPushButton>

namespace Pilothouse {
namespace {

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

} // namespace

GraphPane::GraphPane(Fold fold)
    : m_fold(fold)
    , m_scene(new GraphScene(this))
    , m_view(new GraphView(m_scene))
    , m_legend(new Legend)
    , m_progress(new Label({}, Label::Tone::Muted))
    , m_unfold(new QPushButton)
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_view, 1);
    layout->addWidget(makeControls());
    setFocusProxy(m_view);
    connect(m_view, &GraphView::picked, this, &GraphPane::picked);
}

void GraphPane::setGraph(const Graph &graph, const QHash<ObjectId, QString> &marks)
{
    m_graph = graph;
    m_marks = marks;
    refresh();
}

void GraphPane::setFilter(const RowFilter &filter)
{
    m_filter = filter;
    refresh();
}

void GraphPane::setSelected(const ObjectId &id)
{
    m_selected = id;
    refresh();
    m_view->setSelected(id);
}

void GraphPane::pickNextMatch()
{
    // Those whose name matches come before those that only mention it.
    QList<ObjectId> matches = m_scene->shape().nodes;
    matches.removeIf([this](const ObjectId &id) { return !m_filter.matches(m_graph.nodes().value(id)); });
    std::ranges::stable_partition(
        matches, [this](const ObjectId &id) { return id.name.contains(m_filter.text.trimmed(), Qt::CaseInsensitive); });
    if (!matches.isEmpty())
        emit picked(matches.at((matches.indexOf(m_selected) + 1) % matches.size()));
}

void GraphPane::hideLegend()
{
    m_legend->hide();
}

QWidget *GraphPane::makeControls()
{
    auto *bar = new QFrame;
    bar->setObjectName(u"graphControls"_s);
    auto *layout = new QHBoxLayout(bar);
    layout->setContentsMargins(16, 5, 8, 5);
    layout->setSpacing(4);
    layout->addWidget(m_legend, 1);
    layout->addStretch();
    layout->addWidget(m_progress);

    m_unfold->setObjectName(u"unfold"_s);
    m_unfold->setCheckable(true);
    layout->addWidget(m_unfold);
    m_unfold->hide();
    connect(m_unfold, &QPushButton::toggled, this, [this] {
        m_unfolded.clear();
        refresh();
    });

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
    return bar;
}

void GraphPane::refresh()
{
    m_scene->present(m_graph, m_selected, m_filter);
    m_scene->mark(m_marks);
    // A layout cannot be interrupted. Whatever changes during one is picked up when it ends.
    if (m_isArranging)
        return;
    if (GraphShape shape = GraphShape::of(m_graph, visibleNodes()); shape != m_scene->shape())
        arrange(std::move(shape), m_scope.token());
}

QSet<ObjectId> GraphPane::visibleNodes()
{
    QSet<ObjectId> all = nodesAround(m_graph, m_filter.namespaceName);
    m_unfold->setVisible(all.size() > foldAbove);
    m_unfold->setText(tr("Fold healthy"));
    if (all.size() <= foldAbove || m_unfold->isChecked())
        return all;

    constexpr qsizetype mostUnfolded = 400;
    QSet<ObjectId> skeleton = all;
    QSet<ObjectId> needed;
    for (const Node &node : m_graph.nodes()) {
        for (const Link &link : node.id.type == Flux::helmReleaseKind ? QList<Link>() : node.links)
            needed.insert(link.needed);
    }
    // A release's source is folded with it.
    skeleton.removeIf([&needed](const ObjectId &id) {
        return !needed.contains(id) && (id.type == Flux::helmReleaseKind || id.type.group == Flux::sourceGroup);
    });
    if (m_fold == Fold::HelmReleases && skeleton.size() <= mostUnfolded)
        m_unfolded += skeleton;
    m_unfolded += troubledNodes(m_graph, all);
    m_unfolded += QSet<ObjectId>(m_marks.keyBegin(), m_marks.keyEnd());
    m_unfolded.insert(m_selected);
    for (const Link &link : m_graph.nodes().value(m_selected).links)
        m_unfolded.insert(link.needed);
    QSet<ObjectId> visible = all & m_unfolded;
    qsizetype room = m_filter.isSearching() ? foldAbove : 0;
    for (const Node &node : m_graph.nodes()) {
        if (room > 0 && all.contains(node.id) && m_filter.matches(node)) {
            visible.insert(node.id);
            --room;
        }
    }
    m_unfold->setText(tr("Show %L1 more").arg(all.size() - visible.size()));
    return visible;
}

Task<> GraphPane::arrange(GraphShape shape, StopToken stop)
{
    m_isArranging = true;
    m_progress->setText(shape.nodes.size() > foldAbove ? tr("Laying out %L1 nodes…").arg(shape.nodes.size())
                                                       : QString());
    if (!co_await m_scene->arrange(std::move(shape), stop))
        co_return;
    m_isArranging = false;
    m_progress->clear();
    refresh();
    m_view->sceneArranged();
}

} // namespace Pilothouse
