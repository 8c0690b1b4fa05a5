#pragma once

#include <QHash>
#include <QMap>
#include <QVersionNumber>

namespace Pilothouse::Flux {

/// The Go types of Kubernetes' own kinds, as one Flux is compiled with them. resources/builtintypes has the notation.
struct BuiltInTypes
{
    struct Field
    {
        QString type;
        bool omitsEmpty = false;
    };
    using Struct = QMap<QString, Field>;

    /// Those of the nearest Flux that we know.
    static const BuiltInTypes &of(const QVersionNumber &flux);
    static const BuiltInTypes &newest() { return of(QVersionNumber(std::numeric_limits<int>::max())); }

    QVersionNumber flux; ///< Without a patch number.
    QHash<QString, Struct> structs = {}; ///< By name, such as "apps/v1.Deployment".
};

} // namespace Pilothouse::Flux
