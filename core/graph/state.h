#pragma once

#include <QString>

namespace Pilothouse {

/// The same for every controller. Where several apply, the first wins.
enum class State {
    Suspended,
    Skipped,
    Failed,
    Blocked, ///< Something that it needs has failed or is missing.
    Drifted, ///< Its plan is not empty.
    Pending, ///< Under way, or waiting on someone else.
    Ready,
};

/// The word used in tables and in JSON.
QString stateName(State state);
/// Lower for what needs attention sooner.
int urgency(State state);

constexpr bool isFailing(State state)
{
    return state == State::Failed || state == State::Blocked;
}

} // namespace Pilothouse
