#pragma once

#include "core/objects/fields.h"
#include "core/objects/object.h"
#include "core/secrets/secretvalues.h"

namespace Pilothouse {

/// Decides what is displayed. Every plan, diff, row, error, journal entry and export passes through forDisplay().
///
/// Some secrets are plain from an object's own shape: a Secret's values, also inside another object or a patch, and
/// credentials that are written inline. The members hold what is known beyond that.
struct Secrecy
{
    /// \a object with each secret value masked. Keys stay, and so does every list's length.
    [[nodiscard]] QJsonObject forDisplay(const GroupKind &type, const QJsonObject &object) const;
    [[nodiscard]] QString forDisplay(const QString &text) const;

    /// The values that forDisplay() would hide.
    [[nodiscard]] QStringList hiddenIn(const GroupKind &type, const QJsonObject &object) const;

    QList<FieldPath> fields = {}; ///< Of one object. An item of a list goes by its position.
    SecretValues values = {};
};

/// For text of which nothing more is known.
QString forDisplay(const QString &text);

/// The fields of \a object in which one of \a values stands.
QList<FieldPath> fieldsHolding(const QJsonObject &object, const SecretValues &values);

} // namespace Pilothouse
