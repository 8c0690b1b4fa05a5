#pragma once

#include "controllers/kustomizations/installed/comparison.h"

namespace Pilothouse::Flux {

/// A field that is not as Helm has left it.
struct DriftedField
{
    FieldDiff field; ///< Before is Helm's, and after the cluster's.
    QString manager; ///< Who has written it. Empty if it was removed.
    QDateTime time;
};

struct DriftedObject
{
    ObjectId id;
    bool isDeleted = false;
    QList<DriftedField> fields = {};
};

/// What has been changed in the cluster since a revision was deployed, found as helm-controller finds it.
struct Drift
{
    static Task<Drift> of(Session *session, Manifest release, StoredRelease revision, ValueOrigins origins,
                          StopToken stop);

    QList<DriftedObject> objects;
    QStringList unchecked; ///< Why, for each object that could not be.
};

} // namespace Pilothouse::Flux
