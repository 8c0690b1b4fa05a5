#pragma once

#include "controllers/kustomizations/diff/clusterdiff.h"
#include "ui/page/page.h"
#include "ui/table/rowfilter.h"

class QStackedWidget;
class QTimer;

namespace Pilothouse {

class Banner;
class CheckoutPanel;
class GraphPane;
class Reconciler;
class Repository;
class RowTable;
class StartScreen;

/// The open repository as a graph: by itself, or against the cluster or a Git ref.
class CheckoutPage : public Page
{
    Q_OBJECT

public:
    static inline const QString name = u"checkout"_s;

    /// \a cluster follows the cluster's Kustomizations. It is null while no context is open.
    CheckoutPage(Repository &repository, Reconciler *cluster);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &namespaceName) override;
    void select(const ObjectId &id) override;
    [[nodiscard]] bool needsCluster() const override { return false; }
    [[nodiscard]] Result<> outcome() const override;

signals:
    void openRequested();

private:
    enum class Side { Checkout, Cluster, Both };

    void makeHeader();
    void scheduleRefresh();
    void refresh();
    void draw();
    void applyFilter();
    void selectWorst();
    void showSelected();
    void fillTable();
    [[nodiscard]] const Flux::Report &report() const;
    /// Why the cluster's side cannot be shown, if it is wanted and cannot be.
    [[nodiscard]] QString clusterCaveat() const;
    [[nodiscard]] QString caveat() const;
    [[nodiscard]] QHash<ObjectId, QString> marks() const;
    [[nodiscard]] QHash<ObjectId, QList<ObjectId>> products() const;

    Repository &m_repository;
    Reconciler *m_cluster;
    Side m_side = Side::Checkout;
    Flux::Overlay m_shown;
    std::optional<QMap<ObjectId, Flux::Row>> m_drawn; ///< No value if the cluster had a part in it.
    QHash<ObjectId, QString> m_drawnMarks;
    RowFilter m_filter;
    ObjectId m_selected;
    bool m_hasSelected = false;
    QWidgetList m_controls; ///< Of no use while there is no graph.
    Banner *m_caveat;
    QStackedWidget *m_content;
    StartScreen *m_start;
    QStackedWidget *m_views;
    GraphPane *m_graph;
    RowTable *m_table;
    CheckoutPanel *m_panel;
    QTimer *m_throttle;
};

} // namespace Pilothouse
