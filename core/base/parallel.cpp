#include "core/base/parallel.h"

#include <QThreadPool>

#include <atomic>

namespace Pilothouse {

void onAllCores(qsizetype count, const std::function<void(qsizetype)> &work)
{
    std::atomic<qsizetype> next = 0;
    const auto drain = [&] {
        for (qsizetype index = next++; index < count; index = next++)
            work(index);
    };
    // Not the global pool, of which the caller may be holding the last thread.
    QThreadPool helpers;
    for (int thread = 1; thread < std::min<qsizetype>(count, helpers.maxThreadCount()); ++thread)
        helpers.start(drain);
    drain();
    helpers.waitForDone();
}

} // namespace Pilothouse
