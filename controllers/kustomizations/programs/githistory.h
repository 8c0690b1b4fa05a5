#pragma once

#include "core/base/async.h"
#include "core/base/result.h"

#include <QDateTime>

namespace Pilothouse::Flux {

// These block, so call them on a worker.

struct CommitSummary
{
    [[nodiscard]] QString shortName() const { return name.left(7); }

    bool operator==(const CommitSummary &) const = default;

    QString name = {};
    QString author = {};
    QDateTime time = {};
    QString subject = {};
};

struct CommittedLine
{
    QString text;
    CommitSummary commit; ///< That last changed it. It has no name if a shallow clone ends before that.
};

/// The file at the absolute \a path, as HEAD has it. No value outside a repository, and empty if HEAD lacks it.
std::optional<QList<CommittedLine>> committedLinesOf(const QString &path, const StopToken &stop);

/// Those that \a to has and \a from lacks, the latest first, up to \a most.
Result<QList<CommitSummary>> commitsBetween(const QString &folder, const QString &from, const QString &to, int most,
                                            const StopToken &stop);

} // namespace Pilothouse::Flux
