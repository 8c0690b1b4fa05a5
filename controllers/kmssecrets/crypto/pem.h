#pragma once

#include "core/base/result.h"

namespace Pilothouse::Kms {

struct PemBlock
{
    /// With lines of 64 characters, as Go writes it.
    [[nodiscard]] QByteArray text() const;

    QByteArray type;
    QByteArray der;
    QByteArray headers = {}; ///< Whole lines, as an encrypted key of the old kind has them.
};

/// The blocks of that type, in any case; or all of them.
QList<PemBlock> pemBlocksOf(const QByteArray &text, const QByteArray &type = {});

Result<QByteArray> filterPem(const QByteArray &type, const QByteArray &text);
/// \a part is "leaf", "intermediate" or "root". The chain is followed by key identifiers, in whatever order it comes.
Result<QByteArray> filterChain(const QByteArray &part, const QByteArray &text);

} // namespace Pilothouse::Kms
