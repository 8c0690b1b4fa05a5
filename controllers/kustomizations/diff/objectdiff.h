#pragma once

#include "controllers/kustomizations/specs/secrets.h"

namespace Pilothouse::Flux {

enum class Change { Added, Changed, Removed };
QString changeName(Change change);

struct FieldDiff
{
    QString path; ///< "spec.containers[name=app].image"
    QJsonValue before; ///< Undefined if the field is added.
    QJsonValue after; ///< Undefined if it is removed.
    FieldPath keys = {}; ///< The same path, with each item of a list by its position.
};

struct DiffLine
{
    enum class Kind { Field, Context, Removed, Added };

    /// With the sign that a unified diff gives it.
    [[nodiscard]] QString signedText() const;

    Kind kind;
    QString text;
};

struct ObjectDiff
{
    /// No value if the two are the same. Either may be null.
    static std::optional<ObjectDiff> between(const RenderedObject *before, const RenderedObject *after);

    /// The whole object if it is added or removed. Of a text of many lines, only those that differ and their
    /// neighbours.
    [[nodiscard]] QList<DiffLine> lines() const;

    ObjectId id;
    Change change;
    Location location;
    QJsonObject object = {}; ///< If it is added or removed.
    QList<FieldDiff> fields = {}; ///< If it is changed.
    std::optional<ObjectId> maker = {}; ///< The HelmRelease or ResourceSet, unless the Kustomization itself makes it.
};

} // namespace Pilothouse::Flux
