#pragma once

#include "controllers/kustomizations/remote/remote.h"

namespace Pilothouse::Flux {

/// A values.schema.json may refer to others by address. Helm would download those, and has no network.
struct LocalSchemas
{
    static Result<LocalSchemas> of(const QMap<QString, SourceFilePtr> &chartFiles, Remotes &remotes);

    QMap<QString, SourceFilePtr> rewritten; ///< Those of the chart's files that now refer to the next.
    QMap<QString, QByteArray> fetched; ///< By their paths from the folder in which helm runs.
};

} // namespace Pilothouse::Flux
