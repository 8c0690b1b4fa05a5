#include "ui/pages/resources/resourcespage.h"

#include "ui/page/feednotice.h"
#include "ui/pages/resources/kindbar.h"
#include "ui/pages/resources/resourcetable.h"
#include "ui/widgets/banner.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QSplitter>

namespace Pilothouse {

ResourcesPage::ResourcesPage(Session &session, Workspace &workspace, const Inspector::Furnisher &furnish)
    : Page(name, tr("Resources"))
    , m_session(session)
    , m_labels(new QLineEdit)
    , m_kinds(new KindBar(session.cluster().discovery(), workspace))
    , m_caveat(new Banner(u"caveat"_s, this))
    , m_unsaved(new Banner(u"unsaved"_s, this))
    , m_content(new QStackedWidget)
    , m_notice(new NoticeScreen)
    , m_inspector(new Inspector(session, furnish))
{
    m_labels->setObjectName(u"labels"_s);
    m_labels->setAccessibleName(tr("Label selector"));
    m_labels->setPlaceholderText(tr("Labels: app=web"));
    m_labels->setClearButtonEnabled(true);
    m_labels->setFixedWidth(230);
    header()->addWidget(m_labels);
    header()->addStretch();
    addToggle(u"wide"_s, tr("Wide"), [this](bool isOn) {
        m_isWide = isOn;
        list();
    })->setToolTip(tr("Adds the columns of kubectl's -o wide"));
    m_content->addWidget(m_notice);
    body()->addWidget(m_kinds);
    body()->addWidget(makeSides(m_content, m_inspector), 1);
    m_inspector->refresh();

    connect(m_labels, &QLineEdit::returnPressed, this, &ResourcesPage::list);
    connect(m_labels, &QLineEdit::textChanged, this, [this](const QString &text) {
        if (text.isEmpty())
            list();
    });
    connect(filter(), &QLineEdit::textChanged, this, [this](const QString &text) {
        if (m_table)
            m_table->setFilterText(text);
    });
    connect(this, &Page::filterLeft, this, [this] { m_content->currentWidget()->setFocus(); });
    connect(m_kinds, &KindBar::requested, this, &ResourcesPage::showSection);
    connect(m_kinds, &KindBar::failed, this, [this](const Error &error) { m_unsaved->present(error.text()); });
    connect(m_inspector, &Inspector::causeClicked, this, &Page::objectRequested);
    connect(m_inspector, &Inspector::ownPageRequested, this, &Page::ownPageRequested);
    connect(&session.tracer(), &Incidents::Tracer::changed, m_inspector, &Inspector::refresh);
    connect(m_notice, &NoticeScreen::actionClicked, this, [this] {
        m_session.cluster().retry();
        showSection(m_kindName);
    });
}

void ResourcesPage::activate()
{
    if (m_kindName.isEmpty())
        showSection(m_kinds->favourites().value(0, u"pods"_s));
    if (!shown().name.isEmpty())
        m_session.tracer().follow(shown());
    m_inspector->attend();
}

bool ResourcesPage::isSettled() const
{
    const bool hasPanel = shown().name.isEmpty() || m_session.tracer().isComplete();
    return !m_isFinding && (!m_table || m_table->isSettled()) && hasPanel;
}

void ResourcesPage::setNamespace(const QString &namespaceName)
{
    m_namespace = namespaceName;
    if (!namespaceName.isEmpty() && shown().namespaceName != namespaceName)
        m_inspector->present({});
    list();
}

void ResourcesPage::showSection(const QString &kind)
{
    m_finding = std::make_unique<Scope>();
    if (m_resource && kind == m_resource->fullName())
        showKind(ApiResource(*m_resource));
    else
        findKind(kind, m_finding->token());
}

Task<> ResourcesPage::findKind(QString kind, StopToken stop)
{
    m_kindName = kind;
    m_isFinding = true;
    const Result<ApiResource> resource = co_await m_session.cluster().discovery().resolveName(kind, stop);
    m_isFinding = false;
    if (stop.stop_requested())
        co_return;
    if (resource) {
        showKind(*resource);
        co_return;
    }
    m_resource.reset();
    m_outcome = failure(resource.error());
    m_notice->present({State::Failed, tr("That cannot be listed"), resource.error().message, resource.error().advice,
                       tr("Try again")});
    list();
}

void ResourcesPage::showKind(const ApiResource &resource)
{
    m_outcome = {};
    m_kindName = resource.fullName();
    m_kinds->present(resource);
    if (std::exchange(m_resource, resource).value_or(ApiResource()).type == resource.type)
        return;
    m_inspector->present({});
    const QSignalBlocker listsOnlyOnce(m_labels);
    m_labels->clear();
    filter()->clear();
    list();
    emit selected({});
}

void ResourcesPage::list()
{
    if (m_table) {
        m_table->disconnect(this);
        m_content->removeWidget(m_table);
        delete std::exchange(m_table, nullptr);
    }
    m_caveat->present({});
    if (!m_resource)
        return;
    m_table = new ResourceTable(m_session, {*m_resource, m_namespace, m_labels->text().trimmed(), m_isWide});
    m_table->setFilterText(filter()->text());
    m_table->select(shown());
    m_content->setCurrentIndex(m_content->addWidget(m_table));
    connect(m_table, &ResourceTable::picked, this, &ResourcesPage::select);
    connect(m_table, &ResourceTable::statusChanged, this,
            [this] { m_caveat->present(caveatFor(m_table->status(), Clock::system().now())); });
}

void ResourcesPage::select(const ObjectId &id)
{
    const QList<ApiResource> served = m_session.cluster().discovery().known();
    if (const auto own = std::ranges::find(served, id.type, &ApiResource::type); own != served.cend()) {
        m_finding.reset();
        showKind(*own);
    }
    if (m_table)
        m_table->select(id);
    if (id == shown())
        return;
    m_session.tracer().start();
    m_session.tracer().follow(id);
    m_inspector->present(id);
    emit selected(id);
}

} // namespace Pilothouse
