#pragma once

#include "controllers/kustomizations/source/sourcetree.h"

namespace Pilothouse::Flux {

inline const GroupKind artifactGeneratorKind{u"source.extensions.fluxcd.io"_s, u"ArtifactGenerator"_s};

struct CopyRule
{
    QString alias;
    QString from;
    QString to;
    QStringList exclude;
    QString strategy;
    bool isOptional = false;
    Location location;
};

/// One ExternalArtifact, as an ArtifactGenerator describes it.
struct GeneratedArtifact
{
    static QList<GeneratedArtifact> allOf(const Manifest &generator);

    /// Applies the rules in order, to the tree of each alias.
    [[nodiscard]] Result<SourceTree> compose(const QHash<QString, SourceTreePtr> &trees) const;

    ObjectId id;
    Location location;
    QMap<QString, ObjectId> sources; ///< Those that the rules use, by alias.
    QList<CopyRule> rules;
};

} // namespace Pilothouse::Flux
