#pragma once

#include "core/base/result.h"
#include "core/objects/fields.h"

namespace Pilothouse {

/// A field as a diff names it: `spec.containers[name=app].args[0]`, or `metadata.labels["a.b/c"]`.
/// Unlike a FieldPath, it holds for another object whose lists are in another order.
class FieldAddress
{
public:
    static Result<FieldAddress> parse(const QString &text);
    /// Of the field at \a path, in which an item of a list goes by its position.
    static FieldAddress of(const QJsonValue &object, const FieldPath &path);

    [[nodiscard]] QString text() const;
    /// No value if \a object lacks the field.
    [[nodiscard]] std::optional<FieldPath> findIn(const QJsonValue &object) const;

    bool operator==(const FieldAddress &) const = default;

private:
    struct Step
    {
        enum class Kind { Key, Position, Name };

        bool operator==(const Step &) const = default;

        Kind kind;
        QString text;
    };

    QList<Step> m_steps;
};

/// Undefined if there is none. An item of a list goes by its position.
QJsonValue valueAtPath(QJsonValue object, const FieldPath &path);
/// "spec.args[0]", as Yaml::Document::lines has it.
QString lineKeyOf(QJsonValue object, const FieldPath &path);

} // namespace Pilothouse
