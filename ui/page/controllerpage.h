#pragma once

#include "core/runtime/session.h"
#include "ui/page/page.h"
#include "ui/page/rowfilter.h"

class QStackedWidget;
class QTimer;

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
    ControllerPage(Session &session, Reconciler &reconciler);

    void activate() override;
    [[nodiscard]] bool isSettled() const override;
    void setNamespace(const QString &name) override;

    void select(const ObjectId &id);

signals:
    void selected(const Pilothouse::ObjectId &id);
    void graphChanged(const Pilothouse::Graph &graph);
    void filterChanged(const Pilothouse::RowFilter &filter);

protected:
    /// Adds \a view beside the table, with a switch between the two, and shows it first.
    void addView(QWidget *view, const QString &label);
    [[nodiscard]] bool isTableInView() const;

private:
    void addStateFilter(const QString &name, const QString &label, bool RowFilter::*flag);
    void updateRows(const QList<ObjectId> &ids);
    void applyFilter();
    void attend();
    void showStatus();
    void rebuildGraph();
    void selectWorst(const Graph &graph);

    Session &m_session;
    Reconciler &m_reconciler;
    RowFilter m_filter;
    bool m_hasSelected = false;
    bool m_checksAll = false;
    Banner *m_caveat;
    Banner *m_automaticFault;
    QStackedWidget *m_content;
    NoticeScreen *m_notice;
    QStackedWidget *m_views;
    RowTable *m_table;
    DetailPanel *m_panel;
    AutomaticSwitch *m_automatic = nullptr;
    QTimer *m_graphThrottle;
};

} // namespace Pilothouse
