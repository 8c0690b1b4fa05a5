#pragma once

#include "core/kube/kinds/event.h"
#include "core/session/session.h"
#include "ui/tabs/objectstatus.h"
#include "ui/widgets/documentview.h"

#include "core/objects/fieldaddress.h"
#include <QTabWidget>

class QSplitter;

namespace Pilothouse {

class ObjectTab;
class YamlView;

/// Plan, Status, Events, YAML, related objects, and what suits the kind. Each reads only while it is in view.
class DetailTabs : public QTabWidget
{
    Q_OBJECT

public:
    explicit DetailTabs(Session &session);

    /// For objects that no controller decides on. The first tab then has only the advice.
    void doWithoutPlans();
    void addObjectTab(ObjectTab *tab, const QString &label);
    void addUnderYaml(QWidget *widget);

    void present(const Decision &row);
    /// It stands above the plan.
    void showAdvice(const QList<Paragraph> &advice);
    void showPlanOf(const std::optional<Action> &action);
    /// Shows the plan alone for a while, and then goes back to the tab that the user chose.
    void holdPlanInView(bool holds);
    /// Reads again what is in view.
    void reload();
    /// "L" shows the logs, and a digit that tab of those in view. False if there is no such tab.
    bool takeKey(int key);

signals:
    void linkClicked(const QVariant &link);
    void fieldChosen(const Pilothouse::ObjectId &id, const Pilothouse::FieldAddress &field);
    void objectReplaced();

private:
    void showFirstTab();
    void showStatus();
    void followEvents();
    void showEvents();
    void reloadObject();
    Task<> loadSecrecy(ObjectId id, StopToken stop);
    Task<> loadObject(ObjectId id, StopToken stop);

    Session &m_session;
    DocumentView *m_plan;
    DocumentView *m_status;
    DocumentView *m_events;
    YamlView *m_yaml;
    QSplitter *m_yamlTab;
    ObjectTab *m_logs;
    QList<ObjectTab *> m_objectTabs;
    QWidget *m_displaced = nullptr;
    bool m_isPlanHeld = false;
    QList<Paragraph> m_advice;
    QList<Paragraph> m_planText;
    ObjectId m_id;
    QString m_uid;
    bool m_exists = false;
    ObjectStatus m_decidedStatus;
    std::optional<ObjectStatus> m_ownStatus; ///< It is read if the controller has no conditions to show.
    Store<Event> m_eventStore;
    std::optional<Secrecy> m_secrecy; ///< Events wait for it.
    std::unique_ptr<Scope> m_secrecyLoad;
    std::unique_ptr<Scope> m_objectLoad;
};

} // namespace Pilothouse
