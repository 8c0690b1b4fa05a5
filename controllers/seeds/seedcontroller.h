#pragma once

#include "controllers/seeds/seed.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Seeds {

/// Keeps the status of Kubermatic Seeds up to date, as KKP's seed-status-controller does.
class SeedController : public Controller
{
    Q_OBJECT

public:
    static ControllerInfo describe();

    SeedController(Cluster &master, Clock &clock, Settings settings);

    [[nodiscard]] ControllerInfo info() const override { return describe(); }
    void start() override;
    [[nodiscard]] FeedStatus status() const override;
    [[nodiscard]] Presence counterpart() const override;

    Task<PassResult> pass(ObjectId id, StopToken stop) override;
    [[nodiscard]] Decision placeholder(const ObjectId &id) const override;
    [[nodiscard]] Conclusion conclude(const Decision &decision, const RunReport &report) override;
    [[nodiscard]] Result<> mayReconcile() const override;

private:
    Cluster &m_master;
    Clock &m_clock;
    Settings m_settings;
    Store<Seed> m_seeds;
    std::unique_ptr<CounterpartWatch> m_kkp;
};

} // namespace Pilothouse::Seeds
