#pragma once

#include "core/runtime/plans/plan.h"

namespace Pilothouse {

/// What it takes to undo one write.
struct Reversal
{
    /// \a stored is the server's reply to \a step.
    static Reversal of(const Step &step, const QJsonObject &stored);
    static std::optional<Reversal> fromJson(const QJsonValue &json);

    [[nodiscard]] QJsonObject toJson() const;
    /// \a live is the object now, and is empty if it is gone. It is refused if that has changed since.
    [[nodiscard]] Result<Plan> plan(const QJsonObject &live) const;

    bool operator==(const Reversal &) const = default;

    Verb verb = Verb::Patch; ///< Of the write.
    ObjectId target = {};
    QString subresource = {};
    QString uid = {};
    qint64 generation = 0; ///< That the write has left. 0 if it is not known.
    QJsonObject before = {}; ///< The fields that it changed, or all that it deleted.
    QJsonObject after = {};
    bool isFitForDisk = true; ///< It is small, and holds no secret value.
};

} // namespace Pilothouse
