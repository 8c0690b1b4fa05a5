#pragma once

#include "core/graph/causeindex.h"

// Phrases that the live graph and a checkout's share.

namespace Pilothouse::Flux {

/// "database" for a Kustomization beside \a reader; otherwise with its kind, its namespace or both.
QString nameFor(const ObjectId &id, const ObjectId &reader);

/// "Waits, through shop, for database". \a cause is \a distance steps along the waiter's route.
QString waitPhrase(const ObjectId &waiter, const ObjectId &cause, qsizetype distance, const CauseIndex &causes);

/// "a → b → a", with a gap if \a loop does not come back to its start.
QString loopPhrase(const QList<ObjectId> &loop);

/// Each suggestion costs a look at every name, so only this many missing objects get one.
constexpr qsizetype mostSuggestions = 200;

} // namespace Pilothouse::Flux
