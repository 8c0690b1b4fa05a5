#pragma once

#include "core/base/clock.h"
#include "core/base/result.h"
#include "core/objects/moment.h"

namespace Pilothouse::Timeline {

struct Period
{
    bool operator==(const Period &) const = default;

    QDateTime start;
    QDateTime end;
};

/// One cluster's part of timeline.sqlite. docs/reference/files.md has the format.
/// It blocks, so use it on a worker. Several processes may do so at once.
class Archive
{
public:
    static constexpr int formatVersion = 1;
    static constexpr std::chrono::days maxAge{30};
    /// Of all clusters together.
    static constexpr qint64 maxMoments = 100'000;
    static constexpr qsizetype maxTextLength = 300;

    struct Contents
    {
        QList<Moment> moments; ///< The latest first.
        QList<Period> watched; ///< By their start. They may overlap.
    };

    Archive(const QString &folder, QString cluster);

    /// \a watched extends one with the same start. Its end is the present, by which the old is dropped.
    [[nodiscard]] Result<> add(const QList<Moment> &moments, const Period &watched) const;
    [[nodiscard]] Result<Contents> read(const QDateTime &since) const;

private:
    QString m_path;
    QString m_cluster;
};

} // namespace Pilothouse::Timeline
