#include "ui/kmssecrets/kmspage.h"

#include "controllers/kmssecrets/kmscontroller.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/confirmation.h"
#include "ui/window/workspace.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>

namespace Pilothouse {
namespace {

/// To the user's own local port, if they have chosen one.
std::optional<Kms::Route> routeInto(const QUrl &host, const Kms::Settings &settings)
{
    return Kms::Route::suggestedFor(host).transform([&](const Kms::Route &suggested) {
        return Kms::Route{suggested.from, settings.routeFor(host).value_or(suggested).to};
    });
}

} // namespace

KmsPage::KmsPage(Session &session, Reconciler &reconciler, Workspace &workspace)
    : ControllerPage(session, reconciler)
    , m_reconciler(reconciler)
    , m_controller(dynamic_cast<Kms::KmsController &>(reconciler.controller()))
    , m_workspace(workspace)
    , m_context(session.cluster().config().name)
    , m_offer(new Banner(u"kmsOffer"_s, this))
    , m_unsaved(new Banner(u"kmsUnsaved"_s, this))
{
    connect(m_offer, &Banner::actionClicked, this, [this] {
        const auto offered = m_offered; // Accepting an offer replaces it.
        offered();
    });
    connect(&reconciler, &Reconciler::rowsChanged, this, &KmsPage::offerHelp);
    connect(this, &ControllerPage::selected, this, [this](const ObjectId &id) {
        m_selected = id;
        offerHelp();
    });
}

void KmsPage::offerHelp()
{
    const std::optional<QUrl> found = m_controller.hostOf(m_selected);
    const QUrl host = found.value_or(QUrl());
    const std::optional<Kms::Route> inward = routeInto(host, m_controller.settings());
    if (found && !m_controller.settings().allowedHosts.contains(host)) {
        m_offered = [this, host] { askToApprove(host); };
        m_offer->present(tr("%1 is not approved, so nothing is sent to it. These are the cluster's own conditions.")
                             .arg(host.toString()),
                         tr("Approve…"));
    } else if (inward
               && m_reconciler.rows().value(m_selected).message.contains(inward->portForwardCommand(m_context))) {
        m_offered = [this, host] { route(host); };
        m_offer->present(tr("%1 is inside the cluster. To reach it, run: %2")
                             .arg(host.host(), inward->portForwardCommand(m_context)),
                         tr("Copy, and use that port"));
    } else {
        m_offer->present({});
    }
}

void KmsPage::askToApprove(const QUrl &host)
{
    QString question = tr("Pilothouse will send the credentials of each KMSSecret that names %1 to that host, and hold "
                          "its values in memory on this machine.")
                           .arg(host.toString());
    if (host.scheme() == u"http")
        question += u"\n\n"_s + tr("The connection is not encrypted.");
    auto *box = new Confirmation(this, question, tr("Approve"));
    connect(box, &Confirmation::confirmed, this, [this, host] {
        Kms::Settings settings = m_controller.settings();
        settings.allowedHosts.append(host);
        m_controller.setSettings(settings);
        store(u"kms-allow"_s, host.toString(QUrl::FullyEncoded));
    });
    box->open();
}

void KmsPage::route(const QUrl &host)
{
    Kms::Settings settings = m_controller.settings();
    const Kms::Route inward = routeInto(host, settings).value_or(Kms::Route());
    QGuiApplication::clipboard()->setText(inward.portForwardCommand(m_context));
    if (!settings.routeFor(host)) {
        settings.routes.append(inward);
        store(u"kms-route"_s, inward.text());
    }
    m_controller.setSettings(settings);
}

void KmsPage::store(const QString &option, const QString &value)
{
    const Result<> saved = m_workspace.addToOption(option, value);
    m_unsaved->present(saved ? QString() : saved.error().text());
}

} // namespace Pilothouse
