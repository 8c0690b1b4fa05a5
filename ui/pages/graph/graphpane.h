#pragma once

#include "ui/pages/graph/graphscene.h"

#include <QWidget>

class QPushButton;

namespace Pilothouse {

class GraphView;
class Label;

/// The live graph with its legend and controls. It decides what is drawn, and lays out again only when that changes.
class GraphPane : public QWidget
{
    Q_OBJECT

public:
    /// With more nodes than this, some are folded away until they are asked for.
    static constexpr qsizetype foldAbove = 60;

    enum class Fold {
        Healthy,
        HelmReleases, ///< Only those, for as long as the rest is a few hundred.
    };

    explicit GraphPane(Fold fold = Fold::Healthy);

    /// A node with a mark has it written on its edge, and is never folded away.
    void setGraph(const Graph &graph, const QHash<ObjectId, QString> &marks = {});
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
    QSet<ObjectId> visibleNodes();
    Task<> arrange(GraphShape shape, StopToken stop);

    Fold m_fold;
    GraphScene *m_scene;
    GraphView *m_view;
    QWidget *m_legend;
    Label *m_progress;
    QPushButton *m_unfold;
    Graph m_graph;
    QHash<ObjectId, QString> m_marks;
    RowFilter m_filter;
    ObjectId m_selected;
    QSet<ObjectId> m_unfolded; ///< Only grows, so that a node which recovers does not vanish from under the user.
    bool m_isArranging = false;
    Scope m_scope;
};

} // namespace Pilothouse
