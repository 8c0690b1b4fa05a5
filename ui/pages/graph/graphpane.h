#pragma once

#include "core/base/async.h"
#include "ui/pages/graph/graphscene.h"
#include "ui/pages/graph/maplayout.h"

#include <QWidget>

class QPushButton;

namespace Pilothouse {

class GraphView;
class Label;

/// What a page adds to its graph.
struct GraphExtras
{
    QHash<ObjectId, QString> marks = {}; ///< A word or two for a node.
    QHash<ObjectId, QList<ObjectId>> products =
        {}; ///< What each release makes. It unfolds into the workloads among those.
};

/// The live graph with its legend and controls. It decides what is drawn, and lays out again only when that changes.
class GraphPane : public QWidget
{
    Q_OBJECT

public:
    GraphPane();

    void setGraph(const Graph &graph, const GraphExtras &extras = {});
    void hideLegend();
    void setFilter(const RowFilter &filter);
    void setSelected(const ObjectId &id);
    /// Picks the next node that matches the search.
    void pickNextMatch();
    [[nodiscard]] bool isArranging() const { return m_isArranging; }

signals:
    void picked(const Pilothouse::ObjectId &id);

private:
    QWidget *makeControls();
    void refresh();
    void present();
    [[nodiscard]] QSet<ObjectId> wantedNodes() const;
    void arrangeMap(const QSet<ObjectId> &nodes);
    /// False if the scene stays as it is.
    bool layOutOutline();
    void followRoom();
    Task<> arrangeFlow(GraphShape shape, StopToken stop);
    void pinFirstCauses(const QSet<ObjectId> &nodes);
    void showControls();
    void toggleGuests(const ObjectId &id);
    void toggleBox(const QString &title);
    void setFocused(bool isFocused);

    GraphScene *m_scene;
    GraphView *m_view;
    QWidget *m_legend;
    Label *m_leftOut;
    QPushButton *m_focus;
    QPushButton *m_regroup;
    QPushButton *m_unfold;
    bool m_hasLegend = true;

    Graph m_graph; ///< With the workloads.
    Highlights m_highlights;
    std::optional<ObjectId> m_focused;
    std::optional<Grouping> m_grouping;
    /// Its pins only grow, so that a node which recovers does not vanish from under the user.
    MapChoices m_choices;
    qsizetype m_unpinnedCauses = 0;
    qsizetype m_leftOutCount = 0;
    // What the scene was last laid out from.
    std::optional<GraphShape> m_flow;
    Outline m_outline;
    QSet<ObjectId> m_outlined; ///< The nodes that it was made of. Empty once it is out of date.
    MapChoices m_laidOutChoices;
    bool m_isArranging = false;
    Scope m_scope;
};

} // namespace Pilothouse
