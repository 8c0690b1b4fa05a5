#pragma once

#include "controllers/kustomizations/kustomize/buildfile.h"
#include "controllers/kustomizations/remote/remotebase.h"

#include <QJsonArray>

namespace Pilothouse::Flux {

/// An object that a build starts from. Its id has the namespace that the layers around it will give it.
struct Definition : Manifest
{
    bool isInComponent = false;
    bool isGenerated = false; ///< By a ConfigMap or Secret generator, so it has no JSON yet.
    bool hasHashInName = false; ///< As most generated ones do, so that no Kustomization can name it.
};

struct Patch
{
    SourceFilePtr text;
    QJsonObject target;
    Location location;
};

/// All that kustomize will read for one build, found by following the build files as it would.
struct Inputs
{
    /// The walk goes on past a fault, so that discovery sees as much as there is.
    /// The address of a remote base that is in \a tree is replaced by the way there.
    static Inputs of(const BuildFile &top, const SourceTree &tree, const StopToken &stop = {});

    /// Where \a text is written, looking first at and below \a near; \a near itself if it is not found.
    [[nodiscard]] Location find(const QString &text, const Location &near) const;

    QMap<QString, SourceFilePtr> files; ///< By path in the tree, without the top build file.
    QList<BuildFile> buildFiles; ///< The top one first.
    QList<SourceFilePtr> resourceFiles;
    QList<Definition> definitions;
    QList<Patch> patches;
    QList<Manifest> plugins;
    QStringList generatedSecrets; ///< The values that Secret generators are given.
    QMap<QString, QString>
        decryptable; ///< The files that Flux would decrypt, each with the name that gives its format.
    QStringList decryptedValues; ///< Of patches.
    bool holdsSecrets = false; ///< Beyond what is on disk, so that it may be staged only in memory.
    bool repeatsResource = false; ///< Its objects are among the definitions only once.
    QList<RemoteBase> lackedBases; ///< Not in the tree. There is no building without them.
    std::optional<Error> fault; ///< The first reason why kustomize must not be run.
};

} // namespace Pilothouse::Flux
