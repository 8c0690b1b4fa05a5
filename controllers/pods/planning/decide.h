#pragma once

#include "controllers/pods/mapping/mapping.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Consul {

/// The row that stands for Consul itself, while it cannot be read.
inline const ObjectId consulRow{{u"consul"_s, u"Consul"_s}, {}, u"consul"_s};

/// All that one row's pass has gathered.
struct Gathered
{
    enum class Reach { Unconfigured, Failed, Hidden, Read };

    ObjectId id;
    PodPtr pod = {}; ///< Null for an orphan.
    Mapping mapping = {};
    Reach reach = Reach::Unconfigured;
    QMap<ObjectId, Held> held = {}; ///< What was written for the row, and whatever else has an id that it wants.
    ObjectId heldFor = {}; ///< The pod that the row's entries name.
    bool isFromThisCluster = false; ///< Of entries that no mapped pod accounts for.
    std::optional<ObjectId> elder = {}; ///< An older pod that maps to the same ids.
    QString hidden = {}; ///< With Reach::Hidden, the "service/NAME" or "node/NAME" that the token may not read.
    bool seesTokens = true;
    Guesswork guesswork = {};
};

QStringList columns();

/// Pure.
Decision decide(const Gathered &gathered);

} // namespace Pilothouse::Consul
