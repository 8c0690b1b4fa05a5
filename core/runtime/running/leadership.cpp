#include "core/runtime/running/leadership.h"

#include "core/kube/watch/cluster.h"

#include <QSysInfo>
#include <QUuid>

namespace Pilothouse {

Leadership::Leadership(Cluster &cluster, WriteGate &gate, Clock &clock, ObjectId lease, QString controller)
    : m_cluster(cluster)
    , m_gate(gate)
    , m_clock(clock)
    , m_lease(std::move(lease))
    , m_controller(std::move(controller))
    , m_identity(QSysInfo::machineHostName() + u'_' + QUuid::createUuid().toString(QUuid::WithoutBraces))
{
}

Task<Result<>> Leadership::campaign(StopToken stop)
{
    // Leadership counts from before the request, so that it ends before anyone else can think the Lease expired.
    const Instant started = m_clock.steady();
    const QDateTime now = m_clock.now();
    const auto stored = co_await m_cluster.fetch(m_lease, stop);
    if (stored)
        observe(*stored);
    else if (failedWith(stored, Error::Kind::NotFound))
        m_seen.reset();
    else
        co_return failure(stored.error());

    const bool isOurs = holder() == m_identity;
    QJsonObject spec{{u"renewTime"_s, microTimeText(now)}};
    if (!isOurs) {
        m_renewedOn = {};
        // Expiry is counted on our own clock from the last change that we saw; the holder's clock may be anywhere.
        if (m_seen && !m_seen->holder.isEmpty() && started - m_seenChangingAt < m_seen->duration)
            co_return {};
        spec[u"holderIdentity"] = m_identity;
        spec[u"leaseDurationSeconds"] = qint64(leaseDuration.count());
        spec[u"acquireTime"] = microTimeText(now);
        spec[u"leaseTransitions"] = m_seen ? m_seen->transitions + 1 : 0;
    }
    const auto trigger = isOurs ? WriteOrigin::Trigger::Heartbeat : WriteOrigin::Trigger::Automatic;
    const Result<> written = co_await write(spec, u"Take the Lease for automatic mode"_s, trigger, stop);
    if (written) {
        m_renewedAt = started;
        m_renewedOn = now;
    }
    co_return failedWith(written, Error::Kind::Conflict) ? Result<>() : written;
}

Task<> Leadership::release(StopToken stop)
{
    m_renewedOn = {};
    if (holder() != m_identity)
        co_return;
    // A renewal may have been cut short, leaving our copy behind.
    if (const auto stored = co_await m_cluster.fetch(m_lease, stop))
        observe(*stored);
    const QJsonObject spec{{u"holderIdentity"_s, QString()}, {u"leaseDurationSeconds"_s, 1}};
    if (holder() == m_identity)
        co_await write(spec, u"Hand back the Lease for automatic mode"_s, WriteOrigin::Trigger::Automatic, stop);
}

bool Leadership::isLeading() const
{
    return m_renewedOn.isValid() && m_clock.steady() - m_renewedAt < renewDeadline
           && !clockJumped(m_clock, m_renewedOn, m_renewedAt);
}

Task<Result<>> Leadership::write(QJsonObject spec, QString reason, WriteOrigin::Trigger trigger, StopToken stop)
{
    Step step{m_seen ? Verb::Patch : Verb::Create, m_lease, reason};
    step.after[u"spec"] = spec;
    if (m_seen)
        step.precondition.resourceVersion = m_seen->resourceVersion;
    const WriteOrigin origin{m_controller, trigger};
    const auto reply = co_await m_gate.write(step, origin, stop);
    if (!reply)
        co_return failure(reply.error());
    observe(reply->object);
    co_return {};
}

void Leadership::observe(const QJsonObject &json)
{
    const Lease lease(Lease::groupKind(), json);
    if (!m_seen || m_seen->resourceVersion != lease.resourceVersion)
        m_seenChangingAt = m_clock.steady();
    m_seen = lease;
}

} // namespace Pilothouse
