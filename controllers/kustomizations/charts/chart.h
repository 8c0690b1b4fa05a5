#pragma once

#include "controllers/kustomizations/remote/remote.h"

namespace Pilothouse::Flux {

/// A chart in a source, and what source-controller is to make of it.
struct ChartRecipe
{
    [[nodiscard]] QByteArray key() const;

    SourceTreePtr tree;
    QString path; ///< Of its folder, or of its archive.
    bool isPackaged = false; ///< It has its dependencies.
    bool isInCheckout = false;
    QStringList buildMetadata = {}; ///< Replaces that of its version.
    QStringList valuesFiles = {}; ///< Paths in the tree.
};

/// What can be told from the text of a chart's templates.
struct TemplateTraits
{
    bool asksForApis = false;
    bool mayBeRandom = false;
    QSet<QString> mentionedGroups;
    QSet<QString> providedApis; ///< By the CRDs among its files, whether or not its values turn them on.
};

/// All that helm needs of a chart, with no network.
struct Chart : TemplateTraits
{
    /// An error is awaited, or has no location unless that is in the checkout.
    static Result<Chart> of(const ChartRecipe &recipe, Remotes &remotes);

    QString name;
    QString version;
    QString appVersion;
    bool isInCheckout = false;
    QMap<QString, SourceFilePtr> files; ///< With each dependency unpacked under charts/.
    QMap<QString, QByteArray> schemaFiles; ///< What its values schemas refer to, by the path that they now use.
    std::optional<Error> schemaLack; ///< Why one of those could not be had.
    QByteArray digest;
};

using ChartPtr = std::shared_ptr<const Chart>;

/// The folder of the only chart in \a tree, which is how one is packaged.
std::optional<QString> folderOfPackagedChart(const SourceTree &tree);

} // namespace Pilothouse::Flux
