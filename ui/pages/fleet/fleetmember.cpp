#include "ui/pages/fleet/fleetmember.h"

#include "controllers/kustomizations/kustomizationcontroller.h"
#include "ui/shell/topbar/signinbanner.h"

namespace Pilothouse {

FleetMember::FleetMember(Workspace &workspace, const QString &context, QWidget *host)
    : m_summary{context}
    , m_connection(workspace)
{
    connect(&m_connection, &ClusterConnection::opened, this, [this, host] { start(host); });
    connect(&m_connection, &ClusterConnection::closing, this, [this] {
        m_signIn.reset();
        emit closing();
    });
    m_connection.open(context);
}

FleetMember::~FleetMember()
{
    emit closing();
}

void FleetMember::start(QWidget *host)
{
    m_throttle.request();
    if (!session())
        return;
    session()->cluster().client().economise(Flux::kustomizationKind);
    Reconciler &flux = Flux::KustomizationController::addTo(*session());
    m_signIn = std::make_unique<SignInBanner>(session()->cluster(), host);
    // Flux renews its Leases every two seconds, which is no news.
    const auto noteStatus = [this, &flux, known = FeedStatus()]() mutable {
        const FeedStatus status = flux.controller().status();
        const bool isSameFlux =
            m_summary.flux.value_or(flux.controller().counterpart()) == flux.controller().counterpart();
        if (std::exchange(known, status) != status || !isSameFlux || m_summary.state == State::Pending)
            m_throttle.request();
    };
    connect(&flux, &Reconciler::statusChanged, session(), noteStatus);
    connect(&flux, &Reconciler::rowsChanged, session(), [this] { m_throttle.request(); });
    connect(&session()->cluster(), &Cluster::identified, session(), [this] { m_throttle.request(); });
    flux.start();
}

void FleetMember::summarise()
{
    m_summary = session()
                    ? Flux::ClusterSummary::of(*session())
                    : Flux::ClusterSummary::ofUnreachable(m_summary.context, m_connection.outcome().error_or(Error()));
    emit changed();
}

} // namespace Pilothouse
