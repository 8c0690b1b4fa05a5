#pragma once

#include "controllers/kustomizations/builder/builder.h"
#include "controllers/kustomizations/checkout/catalog.h"
#include "controllers/kustomizations/render/report.h"

namespace Pilothouse::Flux {

/// The output of each job that has finished, by its key.
using Outputs = QHash<QByteArray, OutputPtr>;
using KeyedJob = std::pair<QByteArray, Job>;

/// How much of a checkout to render.
struct Extent
{
    /// Ignore dependsOn, and build only what others may need. That is enough to tell what has changed.
    bool isProbe = false;
    std::optional<QSet<ObjectId>> only = {}; ///< The rest are "unchanged".
};

/// How far Flux would get with a checkout, given the outputs so far.
struct Survey
{
    enum class Standing {
        Emitted, ///< By its parent, or it has none.
        Withheld, ///< Its parent was not rendered, so it is known only from its file.
        Orphaned, ///< Its parent was rendered, and does not emit it.
    };

    struct Entry : Row
    {
        Standing standing = Standing::Emitted;
        bool isOpen = true; ///< Not decided, because it waits for something that never came.
        QByteArray ingredients = {}; ///< The digest of the files and variables that went into it.
        QSet<ObjectId> satisfied = {}; ///< The dependencies that hold nothing up, whatever their state.
    };

    /// A ConfigMap, Secret, source or HelmRelease, as the cluster would have it.
    struct Published
    {
        Manifest manifest;
        std::optional<ObjectId> producer = {};
    };

    /// Plays the whole schedule through from the start: what waits for what, and what each render lets loose.
    /// A render is only a look-up in \a outputs, so there is no clock, and the result cannot depend on which build
    /// happened to finish first. One that is not there yet goes into \c wanted.
    static Survey of(const Catalog &catalog, const Extent &extent, const Outputs &outputs, Sources &sources,
                     const StopToken &stop = {});

    QMap<ObjectId, Entry> entries;
    QMap<ObjectId, Published> published;
    SourceDefinitions sourceDefinitions;
    QList<KeyedJob> wanted; ///< Once there are none, the survey is final.
};

/// It fails, or is skipped for want of its source. Not so one that is suspended, unchanged, or never seen by Flux.
bool couldNotBeRendered(const Row &row);

} // namespace Pilothouse::Flux
