#include "tests/fuzz/targets.h"

#include <QtEnvironmentVariables>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const FuzzTarget target = fuzzTarget(qgetenv("FUZZ_TARGET"));
    if (!target)
        qFatal("FUZZ_TARGET must name a folder of tests/fuzz/seeds.");
    target(QByteArrayView(data, qsizetype(size)).toByteArray());
    return 0;
}
