#pragma once

#include "core/incidents/causemap.h"
#include "core/incidents/evidence.h"

namespace Pilothouse::Incidents {

/// What is known at one moment.
struct Inquiry
{
    Sightings sightings = {};
    QHash<ObjectId, State> rows = {}; ///< The objects on which a controller has the last word.
    QMap<ObjectId, QList<Suspect>> accused = {}; ///< By each failed row. They are given no time to start.
    QList<ObjectId> noticed = {}; ///< Those that count only if they are really failing.
    ObjectId asked = {}; ///< It is to be on the map in any case.
    QDateTime now = {};
};

/// Which of the objects are failing, and which of their suspects hold them up. Pure.
QList<Statement> deduce(const Inquiry &inquiry);

} // namespace Pilothouse::Incidents
