#pragma once

#include "core/base/result.h"

namespace Pilothouse::Flux {

/// Something to mend that stops nothing. It never holds a secret value.
struct Warning
{
    /// With how often it comes up.
    [[nodiscard]] QString fullMessage() const
    {
        return count > 1 ? u"%1 (%L2 times)"_s.arg(message, QString::number(count)) : message;
    }

    [[nodiscard]] QString text() const { return location.before(fullMessage()); }
    /// Equal for all that one edit would mend.
    [[nodiscard]] QString identity() const { return topic.isEmpty() ? location.before(message) : topic; }

    QString message;
    Location location = {};
    QString topic = {}; ///< Set if the message or the location may differ between those. Never shown.
    qsizetype count = 1;

    bool operator==(const Warning &) const = default;
};

/// A warning that only the whole checkout can confirm.
struct Suspicion
{
    enum class Kind {
        UnmatchedTarget, ///< Unless it matches in another build. The subject stands for the patch or the image.
        UnmatchedKind, ///< Likewise, of a target that names no object, and so is meant for many builds.
        Unsubstituted, ///< If another Kustomization has the variable that is the subject.
        ChangedType, ///< Unless a schema is the judge of the object that is the subject.
    };

    Kind kind;
    QString subject;
    Warning warning;
};

} // namespace Pilothouse::Flux
