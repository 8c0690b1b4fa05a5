#pragma once

#include "controllers/kustomizations/apply/rendering/round.h"

namespace Pilothouse::Flux {

/// What applying one object comes to, by the server's dry run.
struct DryRunResult
{
    enum class Kind {
        Unchanged,
        Skipped, ///< It opts out.
        Withheld, ///< It holds a placeholder.
        Created,
        Configured,
        Recreated,
    };

    ObjectId id;
    QJsonObject wanted;
    Kind kind = Kind::Unchanged;
    QList<Step> steps = {};
    std::optional<Step> removal = {}; ///< It goes first, if the object is recreated.
    bool isValidated = true; ///< False if the server cannot judge it before something else is applied.
    qint64 generation = 1; ///< Afterwards.
    QStringList remarks = {};
};

struct DryRunOptions
{
    WriteGate *gate = nullptr;
    Access access;
    bool forces = false;
    SecretValues secretValues = {};
    QHash<ObjectId, QJsonObject> foreseen = {}; ///< What will have been written by then.
    bool mayHoldOldSecrets = false; ///< An earlier apply may have put secret values into the live objects.
    Vocabulary vocabulary = {};
    FluxFlags flags = {};
};

/// Stores nothing. The objects come back in the order in which they are applied.
Task<Result<QList<DryRunResult>>> dryRunAll(DryRunOptions options, QList<Wanted> objects, StopToken stop);

} // namespace Pilothouse::Flux
