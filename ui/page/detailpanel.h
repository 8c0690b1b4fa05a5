#pragma once

#include "core/runtime/session.h"

#include <QStackedWidget>

class QPushButton;
class QToolButton;

namespace Pilothouse {

class ActionBar;
class DetailTabs;
class Label;

/// One object: why it is in its state, what that holds up, what Reconcile would change, and the button.
class DetailPanel : public QStackedWidget
{
    Q_OBJECT

public:
    DetailPanel(Session &session, Reconciler &reconciler);

    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    /// An empty id, or one that has gone, leaves the panel blank.
    void present(const ObjectId &id);
    /// For what the object holds up, and its first cause.
    void setGraph(const Graph &graph);

signals:
    void causeClicked(const Pilothouse::ObjectId &id);

private:
    QWidget *makeSummary();
    void refresh();
    void showRelations();
    [[nodiscard]] QList<Action> actions() const;

    Reconciler &m_reconciler;
    ObjectId m_id;
    ObjectId m_cause;
    Graph m_graph;
    Label *m_blank;
    Label *m_kind;
    Label *m_name;
    QToolButton *m_state;
    Label *m_why;
    Label *m_impact;
    QPushButton *m_goToCause;
    DetailTabs *m_tabs;
    ActionBar *m_actionBar;
};

} // namespace Pilothouse
