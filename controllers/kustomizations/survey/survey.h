#pragma once

#include "controllers/kustomizations/releases/releasebuilder.h"
#include "controllers/kustomizations/resourcesets/setbuilder.h"
#include "controllers/kustomizations/source/fileedit.h"
#include "controllers/kustomizations/survey/report.h"
#include "controllers/kustomizations/survey/world.h"

namespace Pilothouse::Flux {

/// The output of each job that has finished, by its key.
using Outputs = QHash<QByteArray, OutputPtr>;

/// Of this render or of an earlier one. Null if the job has yet to end.
template<typename AnyJob>
OutputPtr outputAmong(const Outputs &outputs, World &world, const QByteArray &key, const AnyJob &job)
{
    const auto found = outputs.constFind(key);
    return found != outputs.cend() ? *found : world.recall(key, job);
}

template<typename AnyJob>
using KeyedJobs = QList<std::pair<QByteArray, AnyJob>>;

/// What a survey has looked for, and not found.
struct Backlog
{
    /// Nothing but charts.
    [[nodiscard]] bool isQuiet() const { return builds.isEmpty() && sets.isEmpty() && remotes.isEmpty(); }
    [[nodiscard]] bool isEmpty() const { return isQuiet() && releases.isEmpty(); }

    KeyedJobs<Job> builds;
    KeyedJobs<SetJob> sets;
    KeyedJobs<ReleaseJob> releases;
    QSet<Remote> remotes;
};

/// How much of a checkout to render.
struct Extent
{
    /// Ignore dependsOn, run no chart, and build only what others may need. That is enough to tell what has changed.
    bool isProbe = false;
    bool resumes = false; ///< Render what is suspended too.
    QSet<ObjectId> unchanged = {};
    QSet<QString> apis = {}; ///< Those that the whole checkout shows.
    /// With one, the result is only compared: it is not checked, masked or kept on disk.
    FileEdit trial = {};
};

/// How far Flux would get with a checkout, given the outputs so far.
struct Survey
{
    enum class Standing {
        Emitted, ///< By its parent, or it has none.
        Withheld, ///< Its parent was not rendered, so it is known only from its file.
        Orphaned, ///< Its parent was rendered, and does not emit it.
    };

    /// A Kustomization.
    struct Entry : Row
    {
        Standing standing = Standing::Emitted;
        Job job = {}; ///< It has no tree until it has been rendered.
        bool isOpen = true; ///< Not decided, because it waits for something that never came.
        bool isUnfetched = false; ///< It fails only for want of a download, which a cluster may well manage.
        bool hasRemoteSource = false;
        QByteArray ingredients = {}; ///< The digest of the files, variables and charts that went into it.
        QSet<ObjectId> satisfied = {}; ///< The dependencies that hold nothing up, whatever their state.
        QList<ObjectId> makersNeed = {}; ///< The sources, values and inputs that its makers read.
    };

    /// A HelmRelease or a ResourceSet.
    struct Maker : Row
    {
        RenderedObject object = {};
        HelmReleasePtr release = {};
        std::optional<FoundChart> chart = {};
        QList<ValuesInput> inputs = {};
        int depth = 0; ///< How many makers there are above it.
        bool isOpen = true;
    };

    /// An object that others may read, as the cluster would have it: with its real values.
    struct Published
    {
        RenderedObject manifest;
        std::optional<ObjectId> producer = {}; ///< A Kustomization.
        std::optional<ObjectId> maker = {};
    };

    /// An object that only a cluster will have.
    struct Promise
    {
        ObjectId maker; ///< Such as an ExternalSecret.
        std::optional<ObjectId> producer; ///< The Kustomization that emits that.
    };

    /// Plays the whole schedule through from the start: what waits for what, and what each render lets loose.
    /// A render is only a look-up in \a outputs, so there is no clock, and the result cannot depend on which build
    /// happened to finish first. One that is not there yet goes into \c wanted.
    static Survey of(World &world, const Extent &extent, const Outputs &outputs, const StopToken &stop = {});

    /// Every Kustomization, and then every maker after the one that makes it.
    [[nodiscard]] QList<Row *> producers();

    QMap<ObjectId, Entry> entries;
    QMap<ObjectId, Maker> makers;
    QMap<ObjectId, Published> published;
    QHash<ObjectId, Promise> promised;
    SourceDefinitions sourceDefinitions;
    QSet<QString> apis; ///< For charts. What a chart renders adds none, so that no chart has to wait for another.
    Backlog wanted; ///< Once it is empty, the survey is final.
};

/// It fails, or is skipped for want of its source. Not so one that is suspended, unchanged, or never seen by Flux.
bool couldNotBeRendered(const Row &row);

} // namespace Pilothouse::Flux
