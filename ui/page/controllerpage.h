#pragma once

#include "ui/page/embeddedcontroller.h"
#include "ui/page/page.h"
#include "ui/table/rowfilter.h"
#include "ui/widgets/throttle.h"

class QSplitter;
class QStackedWidget;

namespace Pilothouse {

class AutomaticSwitch;
class Banner;
class DetailPanel;
class NoticeScreen;
class RowTable;

/// The page that every controller gets: a live table and a detail panel, or the reason why there is none.
/// A controller with more to show derives from it and adds a view.
class ControllerPage : public Page
{
    Q_OBJECT

public:
    explicit ControllerPage(const EmbeddedController &embedded);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &name) override;

    void select(const ObjectId &id) override;
    [[nodiscard]] ObjectId shown() const override;

signals:
    void graphChanged(const Pilothouse::Graph &graph);
    void filterChanged(const Pilothouse::RowFilter &filter);

protected:
    /// Adds \a view beside the table, with a switch between the two, and shows it first.
    void addView(QWidget *view, const QString &label);
    /// Likewise, but the table comes first. Returns the two buttons of the switch.
    QWidgetList addSecondView(QWidget *view, const QString &tableLabel, const QString &label);
    [[nodiscard]] bool isTableInView() const;
    /// Adds a strip under the header, with \a content and a button for the controller's settings.
    QHBoxLayout *addStrip(QWidget *content);
    void addUnderTable(QWidget *widget);
    /// For the automatic mode of \a reconciler. A page has one at most.
    void addAutomaticSwitch(Reconciler &reconciler);
    /// Shows \a widget where the panel is; or the panel again.
    void replacePanel(QWidget *widget);
    [[nodiscard]] const EmbeddedController &embedded() const { return m_embedded; }
    [[nodiscard]] const Reconciler &reconciler() const { return m_reconciler; }
    [[nodiscard]] DetailPanel *panel() const { return m_panel; }
    void selectMany(const QList<ObjectId> &ids);
    [[nodiscard]] virtual bool mayOpenOn(const Decision &row) const;
    /// Of the graph. By default only the rows with a link to or from them, since the panel needs no others.
    [[nodiscard]] virtual QList<Node> nodes() const;

private:
    void addStateFilter(const QString &name, const QString &label, bool RowFilter::*flag);
    void addKindFilter();
    void presentMany(const QList<ObjectId> &ids);
    void keepSelection();
    void updateRows(const QList<ObjectId> &ids);
    void applyFilter();
    void attend();
    void showStatus();
    void rebuildGraph();
    void selectWorst(const Graph &graph);

    EmbeddedController m_embedded;
    Reconciler &m_reconciler;
    RowFilter m_filter;
    QSet<ObjectId> m_picked;
    bool m_wasActivated = false;
    bool m_wasSettled = false;
    bool m_hasSelected = false;
    bool m_checksAll = false;
    Banner *m_caveat;
    Banner *m_automaticFault;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    QSplitter *m_sides = nullptr;
    QSplitter *m_column;
    QStackedWidget *m_views;
    RowTable *m_table;
    DetailPanel *m_panel;
    AutomaticSwitch *m_automatic = nullptr;
    Throttle m_graphThrottle{[this] { rebuildGraph(); }, 30ms, 20, 400ms};
};

} // namespace Pilothouse
