#pragma once

#include "controllers/kustomizations/source/warning.h"
#include "core/objects/object.h"

#include <QHash>

namespace Pilothouse::Flux {

/// Where an object is written.
struct Origin
{
    /// The line of \a field, such as "spec.dependsOn[0]", or else of the nearest one around it.
    [[nodiscard]] Location of(QString field = {}) const;

    Location start;
    QHash<QString, int> lines = {};
};

/// A Kubernetes object as JSON, from a file or a build.
struct Manifest
{
    Manifest() = default;
    explicit Manifest(const QJsonObject &json, Origin origin = {});

    ObjectId id;
    QJsonObject json;
    Origin origin;
};

QStringList stringsOf(const QJsonValue &list);
/// A scalar as Go's libraries turn it into a string: 1.10 is "1.1".
QString scalarText(const QJsonValue &scalar);
QByteArray compactJson(const QJsonObject &object);

} // namespace Pilothouse::Flux
