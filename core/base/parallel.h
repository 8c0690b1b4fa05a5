#pragma once

#include <QtTypes>

#include <functional>

namespace Pilothouse {

/// Calls \a work with each index below \a count, on all cores, and blocks until that is done.
void onAllCores(qsizetype count, const std::function<void(qsizetype)> &work);

} // namespace Pilothouse
