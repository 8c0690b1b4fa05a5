#pragma once

#include "core/kube/kinds/lease.h"
#include "core/runtime/writing/writegate.h"

namespace Pilothouse {

class Cluster;

/// Takes and holds a Lease, so that two consoles never both write. The timings are client-go's.
class Leadership
{
public:
    static constexpr std::chrono::seconds leaseDuration = 15s;
    static constexpr Duration renewDeadline = 10s;
    static constexpr Duration retryPeriod = 2s;

    Leadership(Cluster &cluster, WriteGate &gate, Clock &clock, ObjectId lease, QString controller);

    /// One round of the election; call it every retryPeriod. Someone else holding the Lease is not an error.
    Task<Result<>> campaign(StopToken stop);
    /// Hands the Lease back if it is ours, so that the next console need not wait for it to run out.
    Task<> release(StopToken stop);

    /// Ask before every write: this turns false by itself when renewals stop or the machine has slept.
    [[nodiscard]] bool isLeading() const;
    /// Who held the Lease when it was last read.
    [[nodiscard]] QString holder() const { return m_seen ? m_seen->holder : QString(); }

private:
    Task<Result<>> write(QJsonObject spec, QString reason, WriteOrigin::Trigger trigger, StopToken stop);
    void observe(const QJsonObject &json);

    Cluster &m_cluster;
    WriteGate &m_gate;
    Clock &m_clock;
    ObjectId m_lease;
    QString m_controller;
    QString m_identity;
    std::optional<Lease> m_seen;
    Instant m_seenChangingAt;
    Instant m_renewedAt;
    QDateTime m_renewedOn; ///< Invalid while we do not lead.
};

} // namespace Pilothouse
