#pragma once

#include "controllers/kustomizations/fleet/summary.h"
#include "core/session/clusterconnection.h"
#include "ui/widgets/throttle.h"
#include <QWidget>

namespace Pilothouse {

/// One context of the fleet, with a session, and so a lock and an identity, of its own.
class FleetMember : public QObject
{
    Q_OBJECT

public:
    /// \a host gets the banner of its sign-in.
    FleetMember(Workspace &workspace, const QString &context, QWidget *host);
    ~FleetMember() override;
    Q_DISABLE_COPY_MOVE(FleetMember)

    [[nodiscard]] const Flux::ClusterSummary &summary() const { return m_summary; }
    /// Null if the context cannot be opened.
    [[nodiscard]] Session *session() const { return m_connection.session(); }
    [[nodiscard]] bool isSettled() const { return m_summary.state != State::Pending && !m_throttle.isPending(); }

signals:
    void changed();
    /// The session is destroyed when this returns.
    void closing();

private:
    void start(QWidget *host);
    void summarise();

    Flux::ClusterSummary m_summary;
    Throttle m_throttle{[this] { summarise(); }, 50ms, 1};
    ClusterConnection m_connection;
    std::unique_ptr<QWidget> m_signIn;
};

} // namespace Pilothouse
