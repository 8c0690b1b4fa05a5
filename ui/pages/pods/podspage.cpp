#include "ui/pages/pods/podspage.h"

#include "controllers/pods/podcontroller.h"
#include "ui/pages/pods/comparisonview.h"
#include "ui/pages/pods/consulforward.h"
#include "ui/pages/pods/consullock.h"
#include "ui/theme/label.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/confirmation.h"

#include <QBoxLayout>

namespace Pilothouse {

PodsPage::PodsPage(const EmbeddedController &embedded, const Consul::PodController &controller, QString addressOption)
    : ControllerPage(embedded)
    , m_controller(controller)
    , m_addressOption(std::move(addressOption))
    , m_connection(new Label({}, Label::Tone::Muted))
    , m_lock(new ConsulLock(embedded.session, embedded.workspace))
    , m_forward(new ConsulForward(embedded, m_addressOption))
    , m_notice(new Banner(u"consulNotice"_s, this))
    , m_unsaved(new Banner(u"unsaved"_s, this))
    , m_comparison(new ComparisonView)
{
    m_connection->setObjectName(u"consul"_s);
    m_connection->makeParagraph();
    QHBoxLayout *strip = addStrip(m_connection);
    strip->insertWidget(1, m_lock);
    strip->insertWidget(1, m_forward);
    addUnderTable(m_comparison);

    connect(&controller, &Controller::statusChanged, this, &PodsPage::showConnection);
    connect(&embedded.reconciler, &Reconciler::rowsChanged, this, [this](const QList<ObjectId> &ids) {
        if (ids.contains(m_selected))
            m_comparison->present(m_controller.explain(m_selected));
    });
    connect(this, &ControllerPage::selected, this, [this](const ObjectId &id) {
        m_selected = id;
        m_comparison->present(m_controller.explain(id));
    });
    const auto report = [this](const Error &error) { m_unsaved->present(error.text()); };
    connect(m_lock, &ConsulLock::settingsFailed, this, report);
    connect(m_forward, &ConsulForward::failed, this, report);
    connect(m_notice, &Banner::actionClicked, this, [this] {
        if (const auto catalog = m_controller.catalog())
            catalog->readSoon();
        else
            askToUseHere();
    });
    showConnection();
}

QString PodsPage::offeredAddress() const
{
    Consul::Connection offered = m_controller.connection();
    offered.address = embedded().workspace.offeredOption(embedded().config(), m_addressOption);
    return offered.url();
}

QString PodsPage::trouble() const
{
    const auto catalog = m_controller.catalog();
    if (!catalog)
        return {};
    if (const Result<> reachable = m_controller.mayReconcile(); !reachable)
        return reachable.error().text().replace(u'\n', u' ');
    if (const Result<> &tokens = catalog->tokenOutcome(); !tokens)
        return tr("ACL tokens cannot be listed, so none is cleaned up. %1").arg(tokens.error().message);
    return {};
}

void PodsPage::showConnection()
{
    const QString url = m_controller.connection().url();
    const auto catalog = m_controller.catalog();
    QString text =
        tr("No Consul is configured, so none is contacted. Each row shows the mapping that its pod would get.");
    if (const std::optional<Consul::Server> server = catalog ? catalog->server() : std::nullopt) {
        const QString api = server->api == Consul::Api::V1 ? tr("V1 catalog") : tr("V2 resources");
        text = tr("Consul %1 at %2  ·  %3").arg(server->version.toString(), url, api);
    } else if (!url.isEmpty()) {
        text = tr("Consul at %1").arg(url);
    }
    if (const ObjectId injector = m_controller.injector(); !injector.name.isEmpty())
        text += tr("  ·  settings from %1").arg(injector.path());
    m_connection->setText(text);
    m_lock->setUrl(url);
    m_forward->setWanted(url.isEmpty() || !m_controller.mayReconcile());

    if (const QString offered = offeredAddress(); url.isEmpty() && !offered.isEmpty()) {
        m_notice->present(tr("There is a Consul at %1. It is not contacted until you say that it serves %2.")
                              .arg(offered, embedded().config().name),
                          tr("Use it here…"));
    } else if (!trouble().isEmpty()) {
        m_notice->present(trouble(), m_controller.connection().refusal ? QString() : tr("Try again"));
    } else if (catalog && m_controller.counterpart() == Presence::Alive) {
        m_notice->present(tr("consul-k8s is running in this cluster, and keeps these entries itself. %1")
                              .arg(m_controller.guesswork().why)
                              .trimmed());
    } else {
        m_notice->present({});
    }
}

void PodsPage::askToUseHere()
{
    const QString address = offeredAddress();
    const QString question =
        tr("Does the Consul at %1 serve the cluster of %2?\n\nPilothouse will read its catalog with "
           "your token, and compare it with these pods. It remembers that for this context only.")
            .arg(address, embedded().config().name);
    auto *box = new Confirmation(this, question, tr("Use it"));
    connect(box, &Confirmation::confirmed, this, [this, address] {
        const Result<> saved = embedded().changeSettings({{m_addressOption, address}});
        m_unsaved->present(saved ? QString() : saved.error().text());
    });
    box->open();
}

} // namespace Pilothouse
