#include "ui/page/pagecatalog.h"

namespace Pilothouse {

PageDescription PageDescription::of(const EmbeddedController &controller, Factory make)
{
    const Reconciler &reconciler = controller.reconciler;
    const auto countFailures = [&reconciler](const QString &namespaceName) {
        const Tally tally = reconciler.tally(namespaceName);
        // Zero is a claim that all is well, which needs rows, all decided from live data.
        const bool isAllWell = tally.rows > 0 && reconciler.isSettled() && reconciler.controller().status().isLive();
        return tally.failing > 0 || isAllWell ? std::optional(tally.failing) : std::nullopt;
    };
    return {reconciler.info().name, reconciler.info().title, std::move(make), countFailures, controller};
}

} // namespace Pilothouse
