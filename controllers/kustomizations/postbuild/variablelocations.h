#pragma once

#include "controllers/kustomizations/kustomize/inputs.h"

namespace Pilothouse::Flux {

/// Where the inputs of a build use each variable. The files are read once, when it is first asked.
class VariableLocations
{
public:
    explicit VariableLocations(const Inputs &inputs);

    /// The first use at or below \a near, or else in another file; \a near itself if there is none.
    [[nodiscard]] Location of(const QString &name, const Location &near);

private:
    void read();

    const Inputs &m_inputs;
    bool m_isRead = false;
    QHash<QString, QMap<QString, QList<int>>> m_lines; ///< By name and file, in order.
};

} // namespace Pilothouse::Flux
