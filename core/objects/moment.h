#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

/// One entry of a timeline. It may go to disk, and so holds no secret value.
struct Moment
{
    /// Their names are stored.
    enum class Kind { Source, Apply, Release, Rollout, Warning, State, Write, Unwatched };
    static constexpr std::array kindNames{"source",  "apply", "release", "rollout",
                                          "warning", "state", "write",   "unwatched"};

    [[nodiscard]] QString kindName() const { return QString::fromLatin1(kindNames.at(std::to_underlying(kind))); }

    bool operator==(const Moment &) const = default;

    QDateTime time;
    Kind kind = Kind::State;
    ObjectId object = {};
    QString text = {};
    bool isBad = false;
    QString revision = {}; ///< Of a source.
    /// Tells it from the object's others of its kind. If it is seen again, it keeps its first time and revision.
    QString key = {};
};

} // namespace Pilothouse
