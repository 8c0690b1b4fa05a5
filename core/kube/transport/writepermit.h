#pragma once

#include "core/base/result.h"

#include <functional>

namespace Pilothouse {

class WriteGate;

/// Proof that a write has passed the gate. Only the gate can make one, so the compiler finds any way around it.
class WritePermit
{
public:
    [[nodiscard]] bool isDryRun() const { return m_dryRun; }
    /// Asked again before each attempt, since a sign-in or a Retry-After may outlast an unlock or a Lease.
    [[nodiscard]] Result<> check() const { return m_check(); }

private:
    friend class WriteGate;

    WritePermit(bool dryRun, std::function<Result<>()> check)
        : m_dryRun(dryRun)
        , m_check(std::move(check))
    {
    }

    bool m_dryRun;
    std::function<Result<>()> m_check;
};

} // namespace Pilothouse
