#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

/// What the user can do about a first cause.
struct NextStep
{
    /// With `kubectl VERB` on that object, and \a more after it.
    static NextStep with(const QString &advice, const QString &verb, const ObjectId &id, const QStringList &more = {});

    /// Ready for a shell. \a contextFlags choose the cluster. Empty if it has no command.
    [[nodiscard]] QString command(const QStringList &contextFlags) const;

    bool operator==(const NextStep &) const = default;

    QString advice = {};
    QStringList kubectl = {}; ///< Its arguments.
    bool isReplacing = false; ///< The object is a pod, and a new one would do better.
};

} // namespace Pilothouse
