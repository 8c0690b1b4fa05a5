#pragma once

#include "core/changes/everyday.h"
#include "core/session/session.h"

namespace Pilothouse::Changes {

/// One change that a person wants to make to one object.
struct Request
{
    ObjectId id;
    Change change;
    bool suspendsFlux = false; ///< First, if Flux would undo it.
};

/// What that would do now.
struct Proposal
{
    static Task<Result<Proposal>> of(Session *session, Request request, StopToken stop);

    Plan plan;
    std::optional<ObjectId> undoneBy = {}; ///< The Kustomization or HelmRelease that would, unless it is suspended.
    QString fluxWarning = {};
};

/// Plans again, and writes only if that does what \a shown does.
Task<RunReport> apply(Session *session, Request request, Plan shown, StopToken stop);

} // namespace Pilothouse::Changes
