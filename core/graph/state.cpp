#include "core/graph/state.h"

#include <array>

namespace Pilothouse {

QString stateName(State state)
{
    constexpr std::array names{"suspended", "skipped", "failed", "blocked", "drifted", "pending", "ready"};
    return QString::fromLatin1(names.at(std::to_underlying(state)));
}

int urgency(State state)
{
    constexpr std::array order{State::Failed,    State::Blocked, State::Drifted, State::Pending,
                               State::Suspended, State::Ready,   State::Skipped};
    return static_cast<int>(std::ranges::find(order, state) - order.begin());
}

} // namespace Pilothouse
