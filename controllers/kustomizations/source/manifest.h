#pragma once

#include "controllers/kustomizations/source/warning.h"
#include "core/objects/object.h"

#include <QHash>

namespace Pilothouse::Flux {

/// Where an object is written.
struct Origin
{
    /// One document of a patch that seems to be meant for the object.
    struct Patch
    {
        QByteArray text;
        int documentLine = 0;
        Location place;
        bool isInline = false; ///< It stands in another file, at that place.

        bool operator==(const Patch &) const = default;
    };

    /// The line of \a field, such as "spec.dependsOn[0]", or else of the nearest one around it.
    [[nodiscard]] Location of(QString field = {}) const;
    /// Likewise at any depth, and in the last patch that sets it. It reads the files again, so keep it for faults.
    [[nodiscard]] Location exactly(const QString &field) const;
    /// For an object that is written inside this one, at \a field.
    [[nodiscard]] Origin below(const QString &field) const;
    /// What to do to the line of \a field, so that its value is text.
    [[nodiscard]] QString adviceToQuote(const QString &field) const;

    bool operator==(const Origin &) const = default;

    Location start;
    QHash<QString, int> lines = {};
    QByteArray file = {}; ///< All its bytes.
    QList<Patch> patches = {}; ///< Innermost first.
    QHash<QString, QString> keyFiles = {}; ///< Of a generated object: the file that each key is read from.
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

/// Quotes are gone by the time a variable is substituted, unless they come from a variable too.
QString adviceToKeepText(const QString &written);

QStringList stringsOf(const QJsonValue &list);
/// A scalar as Go's libraries turn it into a string: 1.10 is "1.1".
QString scalarText(const QJsonValue &scalar);
QByteArray compactJson(const QJsonObject &object);
/// As Helm merges values: maps key by key, and anything else whole.
QJsonObject mergedValues(QJsonObject base, const QJsonObject &overlay);

} // namespace Pilothouse::Flux
