#include "ui/pages/kmssecrets/kmspage.h"

#include "controllers/kmssecrets/kmscontroller.h"
#include "core/objects/kinds.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/confirmation.h"

#include <QBoxLayout>

namespace Pilothouse {

KmsPage::KmsPage(const EmbeddedController &embedded, Kms::KmsController &controller)
    : ControllerPage(embedded)
    , m_controller(controller)
    , m_offer(new Banner(u"kmsOffer"_s, this))
    , m_unsaved(new Banner(u"kmsUnsaved"_s, this))
{
    connect(m_offer, &Banner::actionClicked, this, [this] {
        const auto offered = m_offered; // Accepting an offer replaces it.
        offered();
    });
    connect(&embedded.reconciler, &Reconciler::rowsChanged, this, &KmsPage::offerHelp);
    connect(this, &ControllerPage::selected, this, [this](const ObjectId &id) {
        m_selected = id;
        offerHelp();
    });
}

void KmsPage::offerHelp()
{
    const Kms::Settings &settings = m_controller.settings();
    const std::optional<QUrl> found = m_controller.hostOf(m_selected);
    const QUrl host = found.value_or(QUrl());
    const bool isApproved = settings.allowedHosts.contains(host);
    const QString command = portForwardTo(host);
    m_offered = [this, host] { askToApprove(host); };
    if (found && !isApproved && settings.unconfirmedHosts.contains(host)) {
        m_offer->present(
            tr("Your approval of %1 is not confirmed for this cluster, so nothing is sent to it.").arg(host.toString()),
            tr("Confirm…"));
    } else if (found && !isApproved) {
        m_offer->present(tr("%1 is not approved for this cluster, so nothing is sent to it.").arg(host.toString()),
                         tr("Approve…"));
    } else if (const std::optional<Kms::Route> stored = settings.unconfirmedRouteFor(host)) {
        m_offer->present(tr("Your route %1 is not confirmed for this cluster, so it is not used.").arg(stored->text()),
                         tr("Confirm…"));
    } else if (!command.isEmpty() && reconciler().rows().value(m_selected).message.contains(command)) {
        m_offered = [this, host] { forward(host, m_scope.token()); };
        m_offer->present(tr("%1 is inside the cluster.").arg(host.host()), tr("Reach it through a port-forward"));
    } else {
        m_offer->present({});
    }
}

/// Empty for a host that is not inside the cluster.
QString KmsPage::portForwardTo(const QUrl &host) const
{
    const std::optional<Kms::Route> inward = m_controller.settings().routeInto(host);
    return inward ? inward->portForwardCommand(embedded().config().name) : QString();
}

void KmsPage::askToApprove(const QUrl &host)
{
    const std::optional<Kms::Route> stored = m_controller.settings().unconfirmedRouteFor(host);
    QString question = tr("Pilothouse will send the credentials of each KMSSecret in %1 that names %2 to that host, "
                          "and hold its values in memory on this machine. This holds for no other cluster.")
                           .arg(embedded().config().name, host.toString());
    if (stored)
        question += u"\n\n"_s
                    + tr("By your route, they go to %1. Be sure that this leads to this cluster's KMS.")
                          .arg(stored->to.authority());
    if (host.scheme() == u"http")
        question += u"\n\n"_s + tr("The connection is not encrypted.");
    auto *box = new Confirmation(this, question, tr("Approve"));
    connect(box, &Confirmation::confirmed, this, [this, host, stored] { approve(host, stored); });
    box->open();
}

/// The route is not stored: the next user of that port may be anyone.
Task<> KmsPage::forward(QUrl host, StopToken stop)
{
    Kms::Route route = Kms::Route::suggestedFor(host).value_or(Kms::Route());
    const QString name = route.from.host();
    const PortForward::Target service{{serviceKind, name.section(u'.', 1, 1), name.section(u'.', 0, 0)},
                                      route.from.port()};
    const Result<QString> address = co_await embedded().session.portForwards().open(service, 0, stop);
    if (stop.stop_requested())
        co_return;
    m_unsaved->present(address ? QString() : address.error().text());
    if (!address)
        co_return;
    route.to = QUrl(u"//"_s + *address);
    Kms::Settings settings = m_controller.settings();
    settings.routes.append(route);
    m_controller.setSettings(settings);
}

void KmsPage::approve(const QUrl &host, const std::optional<Kms::Route> &newRoute)
{
    Kms::Settings settings = m_controller.settings();
    if (!settings.allowedHosts.contains(host)) {
        // What it would write with that host's values has not been seen yet.
        embedded().session.automaticMode(reconciler()).turnOff();
        settings.allowedHosts.append(host);
        store(u"kms-allow"_s, host.toString(QUrl::FullyEncoded));
    }
    if (newRoute) {
        settings.routes.append(*newRoute);
        store(u"kms-route"_s, newRoute->text());
    }
    m_controller.setSettings(settings);
}

void KmsPage::store(const QString &option, const QString &value)
{
    const Result<> saved = embedded().workspace.approve(embedded().config(), option, value);
    m_unsaved->present(saved ? QString() : saved.error().text());
}

} // namespace Pilothouse
