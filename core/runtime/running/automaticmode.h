#pragma once

#include "core/runtime/running/leadership.h"
#include "core/runtime/running/reconciler.h"

namespace Pilothouse {

/// The switch that lets one controller apply its plans unasked. It is off at every start.
class AutomaticMode : public QObject
{
    Q_OBJECT

public:
    enum class Phase {
        Off,
        Starting,
        StandingDown, ///< The cluster's own controller is alive, or may be.
        Standby, ///< Another console holds the Lease, or we cannot renew it.
        Leading,
        Stopping,
    };

    struct Options
    {
        QStringList namespaces = {}; ///< Where it may write; empty for everywhere.
        bool assumeNoCounterpart = false; ///< The user's answer for when we cannot tell.
    };

    AutomaticMode(Reconciler &reconciler, Cluster &cluster, WriteGate &gate, Clock &clock,
                  const QString &leaseNamespace);
    ~AutomaticMode() override;
    Q_DISABLE_COPY_MOVE(AutomaticMode)

    [[nodiscard]] const Reconciler &reconciler() const { return m_reconciler; }
    [[nodiscard]] bool isAvailable() const { return m_reconciler.info().reconcileAction.isEmpty(); }
    [[nodiscard]] Phase phase() const { return m_phase; }
    /// Who is in charge, in words.
    [[nodiscard]] const QString &description() const { return m_description; }
    /// Why it last turned itself off.
    [[nodiscard]] const Result<> &outcome() const { return m_outcome; }

    void turnOn(const Options &options);
    /// Writing ends at once. The phase is Off when the Lease has been handed back.
    void turnOff();

signals:
    void changed();
    /// It has turned itself off; outcome() says why.
    void refused();

private:
    Task<> run(StopToken stop);
    Task<Result<>> holdLease(StopToken stop);
    [[nodiscard]] bool mustStandDown() const;
    [[nodiscard]] Result<> permits(const ObjectId &id) const;
    void takeCharge();
    void setPhase(Phase phase, const QString &description);

    Reconciler &m_reconciler;
    WriteGate &m_gate;
    Clock &m_clock;
    ObjectId m_lease;
    Leadership m_leadership;
    Options m_options;
    Phase m_phase = Phase::Off;
    QString m_description;
    Result<> m_outcome;
    std::unique_ptr<Scope> m_campaign;
    Scope m_scope;
};

} // namespace Pilothouse
