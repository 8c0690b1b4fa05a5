#pragma once

#include "core/session/session.h"
#include "ui/detail/advisor.h"

#include <QStackedWidget>

class QPushButton;

namespace Pilothouse {

class ActionBar;
class BatchPanel;
class DetailTabs;
class Label;
class ObjectMenu;
class ObjectSummary;
class ObjectTab;

/// One object: why it is in its state, what that holds up, what Reconcile would change, and the button.
class DetailPanel : public QStackedWidget
{
    Q_OBJECT

public:
    /// With no \a reconciler, it shows any object on the map of causes, and has no plan.
    DetailPanel(Session &session, Reconciler *reconciler);

    [[nodiscard]] const ObjectId &shown() const { return m_id; }
    /// An empty id, or one that has gone, leaves the panel blank.
    void present(const ObjectId &id);
    /// Their plans as one, in place of any one object.
    void presentMany(const QList<ObjectId> &ids);
    [[nodiscard]] bool showsMany() const { return m_showsMany; }
    void addAboveTabs(QWidget *widget);
    void addUnderActions(QWidget *widget);
    void addTab(ObjectTab *tab, const QString &label);
    [[nodiscard]] DetailTabs &tabs() const { return *m_tabs; }
    void setLeadFinder(Advisor::LeadFinder finder) { m_advisor.setLeadFinder(std::move(finder)); }

    /// The controller's own. It tells what the object holds up, and its first cause, until the map of causes does.
    void setGraph(const Graph &graph);
    void showCauses();
    /// False if that single key has no meaning here.
    bool takeKey(int key);

signals:
    void causeClicked(const Pilothouse::ObjectId &id);
    void ownPageRequested(const Pilothouse::ObjectId &id);
    /// One that a lead has brought.
    void linkClicked(const QVariant &link);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void follow(Reconciler &reconciler);
    void refresh();
    void aimAt(const Decision &row);
    Task<> findManager(ObjectId id, StopToken stop);
    void open(const QVariant &link);
    [[nodiscard]] std::optional<Decision> row() const;
    [[nodiscard]] QList<Action> actions() const;

    Session &m_session;
    Reconciler *m_reconciler;
    ObjectId m_id;
    bool m_showsMany = false;
    Graph m_graph;
    Label *m_blank;
    ObjectSummary *m_summary;
    DetailTabs *m_tabs;
    ActionBar *m_actionBar = nullptr;
    BatchPanel *m_batch = nullptr;
    ObjectMenu *m_menu;
    QPushButton *m_actions;
    QString m_aimedUid;
    Advisor m_advisor;
    std::unique_ptr<Scope> m_managerSearch;
};

} // namespace Pilothouse
