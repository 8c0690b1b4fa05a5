#pragma once

#include "core/session/session.h"

#include <QStackedWidget>

namespace Pilothouse {

class ActionBar;
class BatchPanel;
class DetailTabs;
class Label;
class ObjectSummary;

/// One object: why it is in its state, what that holds up, what Reconcile would change, and the button.
class DetailPanel : public QStackedWidget
{
    Q_OBJECT

public:
    DetailPanel(Session &session, Reconciler &reconciler);

    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    /// An empty id, or one that has gone, leaves the panel blank.
    void present(const ObjectId &id);
    /// Their plans as one, in place of any one object.
    void presentMany(const QList<ObjectId> &ids);
    [[nodiscard]] bool showsMany() const { return m_showsMany; }
    void addAboveTabs(QWidget *widget);
    void addUnderActions(QWidget *widget);

    /// For what the object holds up, and its first cause.
    void setGraph(const Graph &graph);

signals:
    void causeClicked(const Pilothouse::ObjectId &id);

private:
    void refresh();
    [[nodiscard]] QList<Action> actions() const;

    Reconciler &m_reconciler;
    ObjectId m_id;
    bool m_showsMany = false;
    Graph m_graph;
    Label *m_blank;
    ObjectSummary *m_summary;
    DetailTabs *m_tabs;
    ActionBar *m_actionBar;
    BatchPanel *m_batch;
};

} // namespace Pilothouse
