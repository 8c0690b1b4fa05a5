#include "ui/tabs/detailtabs.h"

#include "core/base/text.h"
#include "core/yaml/writer.h"
#include "ui/tabs/detailtext.h"
#include "ui/tabs/logstab.h"
#include "ui/tabs/relatedtab.h"
#include "ui/tabs/secrettab.h"
#include "ui/widgets/yamlview.h"
#include "ui/widgets/zoombutton.h"
#include <QLabel>
#include <QSplitter>

namespace Pilothouse {

DetailTabs::DetailTabs(Session &session)
    : m_session(session)
    , m_plan(new DocumentView(u"plan"_s, tr("Plan")))
    , m_status(new DocumentView(u"status"_s, tr("Status and conditions")))
    , m_events(new DocumentView(u"events"_s, tr("Events")))
    , m_yaml(new YamlView(u"yaml"_s, tr("YAML")))
    , m_yamlTab(new QSplitter(Qt::Vertical))
    , m_logs(new LogsTab(session))
{
    setAccessibleName(tr("Details"));
    m_yamlTab->addWidget(m_yaml);
    m_yamlTab->setHandleWidth(1);
    m_yamlTab->setFocusProxy(m_yaml);

    addTab(m_plan, tr("Plan"));
    addTab(m_status, tr("Status"));
    addTab(m_events, tr("Events"));
    addTab(m_yamlTab, tr("YAML"));
    addObjectTab(new RelatedTab(session), tr("Related"));
    addObjectTab(m_logs, tr("Logs"));
    addObjectTab(new SecretTab(session), tr("Values"));
    // It keeps the tabs clear of the button.
    auto *corner = new QLabel;
    corner->setContentsMargins(46, 0, 0, 0);
    setCornerWidget(corner);
    new ZoomButton(this);
    connect(m_plan, &DocumentView::linkClicked, this, &DetailTabs::linkClicked);
    connect(m_yaml, &YamlView::fieldChosen, this, [this](const FieldAddress &field) { emit fieldChosen(m_id, field); });
    connect(this, &QTabWidget::currentChanged, this, [this] {
        followEvents();
        reloadObject();
    });
}

void DetailTabs::doWithoutPlans()
{
    setTabText(indexOf(m_plan), tr("Why"));
}

void DetailTabs::addObjectTab(ObjectTab *tab, const QString &label)
{
    setTabVisible(addTab(m_objectTabs.emplaceBack(tab), label), false);
    connect(tab, &ObjectTab::linkClicked, this, &DetailTabs::linkClicked);
}

void DetailTabs::addUnderYaml(QWidget *widget)
{
    m_yamlTab->addWidget(widget);
    m_yamlTab->setSizes({500, 500});
}

void DetailTabs::showAdvice(const QList<Paragraph> &advice)
{
    m_advice = advice;
    showFirstTab();
}

void DetailTabs::showPlanOf(const std::optional<Action> &action)
{
    m_planText = action ? describeAction(*action) : QList<Paragraph>();
    showFirstTab();
}

void DetailTabs::showFirstTab()
{
    QList<Paragraph> text = m_planText;
    if (!m_advice.isEmpty() && !m_isPlanHeld) {
        if (!text.isEmpty())
            text.first().shape = Paragraph::Shape::Chapter;
        text = m_advice + text;
    }
    m_plan->setParagraphs(text.isEmpty() ? remark(tr("There is nothing to do.")) : text);
}

void DetailTabs::holdPlanInView(bool holds)
{
    m_isPlanHeld = holds;
    showFirstTab();
    if (holds && currentWidget() != m_plan) {
        m_displaced = currentWidget();
        setCurrentWidget(m_plan);
    } else if (!holds && m_displaced) {
        setCurrentWidget(std::exchange(m_displaced, nullptr));
    }
}

void DetailTabs::present(const Decision &row)
{
    m_decidedStatus = {row.facts, row.conditions};
    if (row.id != m_id || row.uid != m_uid || row.missing == m_exists) {
        m_id = row.id;
        m_uid = row.uid;
        m_exists = !row.missing;
        m_ownStatus.reset();
        for (ObjectTab *tab : std::as_const(m_objectTabs)) {
            const bool suits = tab->suits(m_id) && (!m_uid.isEmpty() || !tab->needsObject());
            if (!suits && currentWidget() == tab)
                setCurrentWidget(m_plan);
            setTabVisible(indexOf(tab), suits);
            tab->present(m_id);
        }
        m_plan->moveCursor(QTextCursor::Start);
        m_status->moveCursor(QTextCursor::Start);
        m_yaml->clear();
        emit objectReplaced();
        m_yaml->setPlaceholderText(m_exists ? tr("Loading…") : tr("It does not exist."));
        followEvents();
        reloadObject();
    }
    showStatus();
    showEvents();
}

void DetailTabs::showStatus()
{
    ObjectStatus status = m_decidedStatus;
    if (m_ownStatus && status.conditions.isEmpty())
        status = {status.facts + m_ownStatus->facts, m_ownStatus->conditions, m_ownStatus->containers};
    const QList<Paragraph> text = describeStatus(status, m_session.clock().now());
    const QString blank = m_exists && !m_ownStatus ? tr("Loading…") : tr("It has no status.");
    m_status->setParagraphs(text.isEmpty() ? remark(blank) : text);
}

void DetailTabs::reload()
{
    reloadObject();
    for (ObjectTab *tab : std::as_const(m_objectTabs))
        tab->objectChanged();
}

bool DetailTabs::takeKey(int key)
{
    QList<int> visible;
    for (int index = 0; index < count(); ++index) {
        if (isTabVisible(index))
            visible.append(index);
    }
    const int wanted = key == Qt::Key_L ? indexOf(m_logs) : visible.value(key - Qt::Key_1, -1);
    if (!visible.contains(wanted))
        return false;
    m_displaced = nullptr;
    setCurrentIndex(wanted);
    return true;
}

void DetailTabs::reloadObject()
{
    m_objectLoad = std::make_unique<Scope>();
    const bool lacksStatus = currentWidget() == m_status && m_decidedStatus.conditions.isEmpty();
    if (m_exists && isVisible() && (currentWidget() == m_yamlTab || lacksStatus))
        loadObject(m_id, m_objectLoad->token());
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

Task<> DetailTabs::loadObject(ObjectId id, StopToken stop)
{
    const Result<QJsonObject> object = co_await m_session.fetchForDisplay(id, stop);
    if (stop.stop_requested())
        co_return;
    m_ownStatus = object ? ObjectStatus::of(*object) : ObjectStatus{{{tr("Unread"), object.error().text()}}};
    showStatus();
    if (!object)
        m_yaml->setPlaceholderText(object.error().text());
    const auto write = [object] { return object ? printable(Yaml::write(*object)) : QString(); };
    if (const std::optional<QString> text =
            currentWidget() == m_yamlTab ? co_await onWorker(write, stop) : std::nullopt)
        m_yaml->showText(*text);
}

} // namespace Pilothouse
