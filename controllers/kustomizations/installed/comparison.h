#pragma once

#include "controllers/kustomizations/diff/impact.h"
#include "controllers/kustomizations/installed/valueorigins.h"

namespace Pilothouse::Flux {

/// How two states of a release differ, as it may be shown.
struct ReleaseDiff
{
    /// Of their values, and of their objects. It blocks, so call it on a worker.
    static ReleaseDiff between(const StoredRelease &before, const StoredRelease &after, const ValueOrigins &origins);

    /// Either is empty if the object is not there. The fields of \a secrecy are the object's.
    void add(const ObjectId &id, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy);

    QList<FieldDiff> values = {};
    QList<ObjectDiff> objects = {};
    QList<Impact> impacts = {};
    QStringList refusals = {}; ///< What the server has said of objects that it would not take.
    QStringList remarks = {};
};

/// An object of a release in the cluster, and as it would be if helm-controller applied it.
struct Reapplied
{
    /// By a server-side dry run. \a live is empty if it does not exist.
    static Task<Result<Reapplied>> of(Session *session, Manifest object, InstalledRelease release, StopToken stop);

    ObjectId id;
    QJsonObject live;
    QJsonObject applied;
};

} // namespace Pilothouse::Flux
