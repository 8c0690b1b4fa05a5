#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

/// Kustomize's own kustomization.yaml, as opposed to Flux's object of that name.
struct BuildFile
{
    static const QStringList &names();
    /// The paths of the build files in \a folder. More than one is a fault.
    static QStringList pathsIn(const SourceTree &tree, const QString &folder);
    /// Reads as leniently as Flux: keys match in any case, unknown ones vanish, and scalars become text where due.
    static Result<BuildFile> read(const SourceTree &tree, const QString &folder);

    [[nodiscard]] QString folder() const { return parentPath(path); }
    [[nodiscard]] bool isComponent() const { return fields[u"kind"] == "Component"_L1; }
    [[nodiscard]] Location locate(const QString &field) const { return added.value(field, origin.of(field)); }

    QString path;
    QJsonObject fields;
    Origin origin = {};
    QHash<QString, Location> added = {}; ///< Where each entry that Flux adds comes from.
    bool isGenerated = false;
    QList<Warning> droppedKeys = {}; ///< And whatever else Flux passes over without a word. It is nearly always a slip.
};

} // namespace Pilothouse::Flux
