#include "controllers/seeds/seedcontroller.h"

#include "controllers/seeds/decide.h"
#include "core/kube/watch/cluster.h"

namespace Pilothouse::Seeds {

ControllerInfo SeedController::describe()
{
    return {.name = u"seeds"_s,
            .title = u"Seeds"_s,
            .noun = seedKind.kind,
            .columns = columns(),
            .counterpartName = u"KKP"_s,
            // Passes only wait on the network, and silent seeds must not hold up the others.
            .concurrentPasses = 128};
}

SeedController::SeedController(Cluster &master, Clock &clock, Settings settings)
    : m_master(master)
    , m_clock(clock)
    , m_settings(std::move(settings))
{
}

void SeedController::start()
{
    m_master.addKnownNamespace(m_settings.kkpNamespace);
    // Every namespace, in order to show the Seeds that KKP silently ignores.
    m_seeds = m_master.watch<Seed>({seedKind});
    connect(m_seeds.notifier(), &UntypedStore::changed, this, &Controller::changed);
    connect(m_seeds.notifier(), &UntypedStore::statusChanged, this, &Controller::statusChanged);

    const CounterpartWatch::Signs signs{u"kkp-master-controller-manager-leader-election"_s, m_settings.kkpNamespace,
                                        u"kubermatic-master-controller-manager"_s};
    m_kkp = std::make_unique<CounterpartWatch>(m_master, signs);
    connect(m_kkp.get(), &CounterpartWatch::changed, this, [this] {
        emit changed(m_seeds.ids());
        emit statusChanged();
    });
    emit changed(m_seeds.ids());
}

FeedStatus SeedController::status() const
{
    return !m_kkp || m_kkp->isLoading() ? FeedStatus() : m_seeds.status();
}

Presence SeedController::counterpart() const
{
    return m_kkp ? m_kkp->presence() : Presence::Unknown;
}

Task<Controller::PassResult> SeedController::pass(ObjectId id, StopToken stop)
{
    std::optional<Probe> probe;
    Store<Seed>::Ptr probed;
    // A probe can take seconds. Decide from the Seed as it stands afterwards, and probe again if its spec has changed.
    while (const auto seed = m_seeds.find(id)) {
        const bool probeApplies = probed && probed->uid == seed->uid && probed->generation == seed->generation;
        if (probeApplies || !needsProbe(*seed, m_settings))
            co_return decide({*seed, probe, m_settings, counterpart()});
        const Result<Probe> result = co_await probeSeed(m_master, m_clock, *seed, stop);
        if (!result)
            co_return failure(result.error());
        probe = *result;
        probed = seed;
    }
    co_return std::nullopt;
}

Decision SeedController::placeholder(const ObjectId &id) const
{
    const auto seed = m_seeds.find(id);
    Decision row = seed ? decide({*seed, std::nullopt, m_settings, counterpart()}) : Controller::placeholder(id);
    row.plan = {};
    return row;
}

Conclusion SeedController::conclude(const Decision &decision, const RunReport &report)
{
    if (report.result || failedWith(report.result, Error::Kind::NotFound))
        return {};
    Conclusion conclusion{.retry = true};
    // Our own rights, sign-in and connection are no news about the Seed.
    if (const int status = report.result.error().httpStatus; status == 400 || status == 422 || status == 500) {
        const QString apiVersion = seedKind.group + u"/v1"_s;
        conclusion.events.append(
            {decision.id, decision.uid, apiVersion, u"ReconcilingFailed"_s, report.result.error().message});
    }
    return conclusion;
}

Result<> SeedController::mayReconcile() const
{
    if (counterpart() != Presence::Alive)
        return {};
    return failure(Error::Kind::Refused, u"KKP is running in this cluster and keeps this status itself."_s,
                   u"Pilothouse only observes while KKP is running."_s);
}

} // namespace Pilothouse::Seeds
