#pragma once

#include "core/changes/everyday.h"

namespace Pilothouse::Changes {

/// An object as it was when someone began to edit it. They see it with its secret values masked.
class Draft
{
public:
    Draft(const QJsonObject &object, const Secrecy &secrecy);

    [[nodiscard]] QString text() const;
    /// Changes only what \a edited does, and so leaves each value that is still masked as it is. Its plan is refused if
    /// someone else has changed one of those fields meanwhile.
    [[nodiscard]] Result<Change> changeTo(const QString &edited) const;

private:
    QString m_uid;
    QJsonObject m_real;
    QJsonObject m_shown;
};

} // namespace Pilothouse::Changes
