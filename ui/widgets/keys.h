#pragma once

class QKeyEvent;

namespace Pilothouse {

/// Whether it is a letter, a digit, "?" or "/" on its own. Lists pass such keys on to the window, which has a use for
/// them.
bool isSingleKey(const QKeyEvent &event);

/// If it is Enter and a button has the focus, presses that. A key that is held down presses nothing.
bool pressFocusedButton(const QKeyEvent &event);

} // namespace Pilothouse
