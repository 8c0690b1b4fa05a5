#include "core/runtime/running/automaticmode.h"

#include "core/base/text.h"

namespace Pilothouse {
namespace {

constexpr auto releaseTimeout = 3s;

/// Trouble on the way to the server passes; a refusal does not.
bool isFinal(const Error &error)
{
    using enum Error::Kind;
    const bool isInvalid = error.kind == Rejected && error.httpStatus == 422;
    return isInvalid || error.kind == Forbidden || error.kind == NotFound || error.kind == Refused
           || error.kind == BadInput;
}

QString whereItWrites(const AutomaticMode::Options &options)
{
    return options.namespaces.isEmpty() ? QString() : u" of "_s + listed(options.namespaces);
}

} // namespace

AutomaticMode::AutomaticMode(Reconciler &reconciler, Cluster &cluster, WriteGate &gate, Clock &clock,
                             const QString &leaseNamespace)
    : m_reconciler(reconciler)
    , m_gate(gate)
    , m_clock(clock)
    , m_lease{Lease::groupKind(), leaseNamespace, u"pilothouse-"_s + reconciler.info().name}
    , m_leadership(cluster, gate, clock, m_lease, reconciler.info().name)
{
    connect(&gate, &WriteGate::lockChanged, this, [this] {
        if (m_gate.isLocked())
            turnOff();
        else if (m_phase == Phase::Leading)
            takeCharge(); // Plans for another destination may have been held back by its lock.
    });
}

AutomaticMode::~AutomaticMode()
{
    disconnect();
    m_scope.stop();
}

void AutomaticMode::turnOn(const Options &options)
{
    if (m_phase != Phase::Off || !isAvailable())
        return;
    m_options = options;
    m_outcome = {};
    m_campaign = std::make_unique<Scope>(m_scope.token());
    m_reconciler.start();
    run(m_scope.token());
}

void AutomaticMode::turnOff()
{
    if (m_campaign)
        m_campaign->stop();
}

Task<> AutomaticMode::run(StopToken stop)
{
    setPhase(Phase::Starting, u"Automatic mode is starting"_s);
    m_outcome = co_await holdLease(m_campaign->token());

    setPhase(Phase::Stopping, u"Automatic mode is stopping"_s);
    Scope deadline(stop);
    deadline.stopAfter(m_clock, releaseTimeout);
    co_await m_leadership.release(deadline.token());
    setPhase(Phase::Off, {});
    if (!m_outcome)
        emit refused();
}

Task<Result<>> AutomaticMode::holdLease(StopToken stop)
{
    if (m_gate.isLocked())
        co_return failure(Error::Kind::Refused, u"The cluster is locked."_s, u"Unlock it to write."_s);
    const Controller &controller = m_reconciler.controller();
    if (const Result<> allowed = controller.mayWriteThroughout(m_options.namespaces); !allowed)
        co_return allowed;
    co_await until(&m_reconciler, &Reconciler::statusChanged, [&] { return !controller.status().isLoading(); }, stop);

    while (!stop.stop_requested()) {
        if (mustStandDown()) {
            const QString verb = controller.counterpart() == Presence::Alive ? u"is"_s : u"may be"_s;
            setPhase(Phase::StandingDown,
                     u"Standing down: %1 %2 in charge"_s.arg(m_reconciler.info().counterpartName, verb));
            co_await m_leadership.release(stop);
        } else {
            // Plans that were held back during a lapse are taken up when the phase is Leading again.
            if (m_phase == Phase::Leading && !m_leadership.isLeading())
                setPhase(Phase::Standby, u"Standby: the Lease has lapsed"_s);
            Scope round(stop);
            round.stopAfter(m_clock, Leadership::renewDeadline);
            const Result<> campaigned = co_await m_leadership.campaign(round.token());
            if (stop.stop_requested())
                break;
            if (!campaigned && isFinal(campaigned.error())) {
                co_return failure(
                    campaigned.error().kind,
                    u"Automatic mode cannot hold the Lease %1: %2"_s.arg(m_lease.path(), campaigned.error().message),
                    u"It needs get, create and patch on Leases. --lease-namespace chooses where."_s);
            }
            if (m_leadership.isLeading())
                setPhase(Phase::Leading, u"Automatic: this console is in charge"_s + whereItWrites(m_options));
            else if (campaigned)
                setPhase(Phase::Standby, u"Standby: %1 is in charge"_s.arg(oneLine(m_leadership.holder(), 80)));
            else
                setPhase(Phase::Standby, u"Standby: the Lease cannot be renewed"_s);
        }
        co_await sleepFor(m_clock, Leadership::retryPeriod, stop);
    }
    co_return {};
}

bool AutomaticMode::mustStandDown() const
{
    const Presence presence = m_reconciler.controller().counterpart();
    return presence == Presence::Alive || (presence == Presence::Unknown && !m_options.assumeNoCounterpart);
}

Result<> AutomaticMode::permits(const ObjectId &id) const
{
    if (!m_leadership.isLeading() || mustStandDown())
        return failure(Error::Kind::Refused, u"This console is no longer in charge."_s);
    if (!m_options.namespaces.isEmpty() && !m_options.namespaces.contains(id.namespaceName))
        return failure(Error::Kind::Refused, u"Automatic mode writes only in %1."_s.arg(listed(m_options.namespaces)));
    return {};
}

void AutomaticMode::takeCharge()
{
    m_reconciler.setAutomatic([this](const ObjectId &id) { return permits(id); });
}

void AutomaticMode::setPhase(Phase phase, const QString &description)
{
    if (phase == m_phase && description == m_description)
        return;
    m_phase = phase;
    m_description = description;
    if (phase == Phase::Leading)
        takeCharge();
    else
        m_reconciler.setAutomatic({});
    emit changed();
}

} // namespace Pilothouse
