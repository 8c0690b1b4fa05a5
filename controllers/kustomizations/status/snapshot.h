#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/kube/watch/feedstatus.h"
#include "core/secrets/secretvalues.h"

namespace Pilothouse::Flux {

enum class Existence {
    Unknown, ///< We may not look, or have not.
    Present,
    Missing,
};

/// Everything that the graph is decided from, at one moment. Cheap to copy, and safe to read on a worker.
struct Snapshot
{
    [[nodiscard]] const FluxObject *find(const ObjectId &id) const { return objects.value(id).get(); }

    [[nodiscard]] Existence existenceOf(const ObjectId &id) const
    {
        if (objects.contains(id))
            return Existence::Present;
        if (!feeds.contains(id.type))
            return variables.value(id, Existence::Unknown);
        return feeds.value(id.type).provesAbsenceIn(id.namespaceName) ? Existence::Missing : Existence::Unknown;
    }

    /// The revision that a Kustomization's source has now; empty if that is not known.
    [[nodiscard]] QString sourceRevisionOf(const FluxObject &object) const
    {
        const FluxObject *source =
            object.source && object.id.type == kustomizationKind ? find(*object.source) : nullptr;
        return source ? source->revision : QString();
    }

    [[nodiscard]] bool isAtOldRevision(const FluxObject &object) const
    {
        const QString current = sourceRevisionOf(object);
        return !current.isEmpty() && !object.revision.isEmpty() && object.revision != current;
    }

    FluxObjects objects;
    QHash<GroupKind, FeedStatus> feeds;
    QHash<ObjectId, Existence> variables;
    QHash<ObjectId, SecretValues> secrets; ///< Those that an object's messages may quote.
};

} // namespace Pilothouse::Flux
