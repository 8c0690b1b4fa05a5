#include "ui/tabs/detailtabs.h"

#include "core/objects/kinds.h"
#include "core/yaml/writer.h"
#include "ui/tabs/dependentsview.h"
#include "ui/tabs/detailtext.h"
#include "ui/tabs/logsview.h"

namespace Pilothouse {

DetailTabs::DetailTabs(Session &session)
    : m_session(session)
    , m_plan(new DocumentView(u"plan"_s, tr("Plan")))
    , m_status(new DocumentView(u"status"_s, tr("Status and conditions")))
    , m_events(new DocumentView(u"events"_s, tr("Events")))
    , m_yaml(new DocumentView(u"yaml"_s, tr("YAML")))
    , m_dependents(new DependentsView(session))
    , m_logs(new LogsView(session))
{
    setAccessibleName(tr("Details"));
    m_yaml->setLineWrapMode(QTextEdit::NoWrap);
    addTab(m_plan, tr("Plan"));
    addTab(m_status, tr("Status"));
    addTab(m_events, tr("Events"));
    addTab(m_yaml, tr("YAML"));
    addTab(m_dependents, tr("Used by"));
    addTab(m_logs, tr("Logs"));
    connect(this, &QTabWidget::currentChanged, this, [this] {
        followEvents();
        reloadYaml();
    });
}

void DetailTabs::hidePlanAndStatus()
{
    setCurrentWidget(m_events);
    setTabVisible(indexOf(m_plan), false);
    setTabVisible(indexOf(m_status), false);
}

void DetailTabs::showPlanOf(const std::optional<Action> &action)
{
    m_plan->setParagraphs(action ? describeAction(*action)
                                 : remark(tr("There is nothing that Pilothouse can do to it.")));
}

void DetailTabs::holdPlanInView(bool holds)
{
    if (holds && currentWidget() != m_plan) {
        m_displaced = currentWidget();
        setCurrentWidget(m_plan);
    } else if (!holds && m_displaced) {
        setCurrentWidget(std::exchange(m_displaced, nullptr));
    }
}

void DetailTabs::present(const Decision &row)
{
    m_status->setParagraphs(describeStatus(row, m_session.clock().now()));
    if (row.id != m_id || row.uid != m_uid || row.missing == m_exists) {
        m_id = row.id;
        m_uid = row.uid;
        m_exists = !row.missing;
        setTabVisible(indexOf(m_logs), m_id.type == podKind && !m_uid.isEmpty());
        m_plan->moveCursor(QTextCursor::Start);
        m_status->moveCursor(QTextCursor::Start);
        m_dependents->present(m_id);
        m_logs->present(m_id);
        m_yaml->setParagraphs(remark(m_exists ? tr("Loading…") : tr("It does not exist.")));
        followEvents();
        reloadYaml();
    }
    showEvents();
}

void DetailTabs::reloadYaml()
{
    m_yamlLoad = std::make_unique<Scope>();
    if (currentWidget() == m_yaml && m_exists)
        loadYaml(m_id, m_yamlLoad->token());
}

void DetailTabs::followEvents()
{
    m_eventStore = {};
    m_secrecyLoad = std::make_unique<Scope>();
    m_secrecy.reset();
    if (currentWidget() == m_events && !m_uid.isEmpty()) {
        loadSecrecy(m_id, m_secrecyLoad->token());
        m_eventStore = m_session.cluster().watch<Event>(Event::about(m_id, m_uid));
        connect(m_eventStore.notifier(), &UntypedStore::changed, this, &DetailTabs::showEvents);
        connect(m_eventStore.notifier(), &UntypedStore::statusChanged, this, &DetailTabs::showEvents);
    }
    showEvents();
}

void DetailTabs::showEvents()
{
    const FeedStatus status = m_eventStore.status();
    if (m_uid.isEmpty())
        m_events->setParagraphs(remark(tr("No Events.")));
    else if (!m_secrecy)
        m_events->setParagraphs(remark(tr("Loading…")));
    else if (status.isLive())
        m_events->setParagraphs(describeEvents(m_eventStore.all(), *m_secrecy, m_session.clock().now()));
    else
        m_events->setParagraphs(remark(status.isLoading() ? tr("Loading…") : status.error.text()));
}

Task<> DetailTabs::loadSecrecy(ObjectId id, StopToken stop)
{
    const Secrecy secrecy = co_await m_session.secrecyOf(id, stop);
    if (stop.stop_requested())
        co_return;
    m_secrecy = secrecy;
    showEvents();
}

Task<> DetailTabs::loadYaml(ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await m_session.fetchForDisplay(id, stop);
    const auto describe = [object] {
        return object ? describeYaml(Yaml::write(*object)) : remark(object.error().text());
    };
    if (const auto text = co_await onWorker(describe, stop))
        m_yaml->setParagraphs(*text);
}

} // namespace Pilothouse
