#pragma once

#include "controllers/kustomizations/postbuild/secretvariables.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {

/// Where secret values have gone in the output of one Kustomization: by variables, and by kustomize's own copying.
class OutputSecrecy
{
public:
    /// \a inherited are the secret values of other Kustomizations, which may have come into its spec or its variables.
    OutputSecrecy(const Output &output, const SecretVariables &secretVariables, const SecretValues &inherited);

    [[nodiscard]] bool isSecret(const Variable &variable) const { return m_secretNames.contains(variable.name); }
    /// Those of its own that it may pass on.
    [[nodiscard]] const SecretValues &values() const { return m_values; }
    /// Besides those, the ones that are in its Secrets only.
    [[nodiscard]] const SecretValues &keptValues() const { return m_kept; }
    /// The fields of one of its objects in which a secret value stands.
    [[nodiscard]] QList<FieldPath> fieldsOf(const RenderedObject &object) const;

private:
    const SecretVariables &m_secretVariables;
    QSet<QString> m_secretNames;
    SecretValues m_copied;
    SecretValues m_values;
    SecretValues m_kept;
};

} // namespace Pilothouse::Flux
