#pragma once

#include "core/kube/kinds/event.h"
#include "core/session/session.h"

#include <QTabWidget>

namespace Pilothouse {

class DependentsView;
class DocumentView;
class LogsView;

/// Plan, Status, Events, YAML, dependents and a pod's logs. All but the first two are read only while in view.
class DetailTabs : public QTabWidget
{
    Q_OBJECT

public:
    explicit DetailTabs(Session &session);

    /// For an object that no controller has decided on.
    void hidePlanAndStatus();
    void present(const Decision &row);
    void showPlanOf(const std::optional<Action> &action);
    /// Shows the plan for a while, and then goes back to the tab that the user chose.
    void holdPlanInView(bool holds);
    /// Reads the YAML again, if it is in view.
    void reloadYaml();

private:
    void followEvents();
    void showEvents();
    Task<> loadSecrecy(ObjectId id, StopToken stop);
    Task<> loadYaml(ObjectId id, StopToken stop);

    Session &m_session;
    DocumentView *m_plan;
    DocumentView *m_status;
    DocumentView *m_events;
    DocumentView *m_yaml;
    DependentsView *m_dependents;
    LogsView *m_logs;
    QWidget *m_displaced = nullptr;
    ObjectId m_id;
    QString m_uid;
    bool m_exists = false;
    Store<Event> m_eventStore;
    std::optional<Secrecy> m_secrecy; ///< Events wait for it.
    std::unique_ptr<Scope> m_secrecyLoad;
    std::unique_ptr<Scope> m_yamlLoad;
};

} // namespace Pilothouse
