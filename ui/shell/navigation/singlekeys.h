#pragma once

class QWidget;

namespace Pilothouse {

/// Does what that key stands for in \a window, where no field has taken it as text. False if it stands for nothing.
/// No single key writes.
bool takeSingleKey(QWidget &window, int key);

} // namespace Pilothouse
