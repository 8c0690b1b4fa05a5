#pragma once

#include "controllers/kustomizations/installed/storage.h"
#include "controllers/kustomizations/releases/values.h"
#include "core/session/session.h"

namespace Pilothouse::Flux {

/// One of a release's values, as it may be shown. A list is one value.
struct ValueInForce
{
    QString path;
    QJsonValue value;
    QString origin; ///< "spec.values", "ConfigMap shop/defaults". Empty if nothing sets it so any longer.
};

/// Where a HelmRelease's values come from today, and so which of a revision's are secret.
class ValueOrigins
{
public:
    /// It reads each object that valuesFrom names.
    static Task<ValueOrigins> of(Session *session, Manifest release, StopToken stop);

    /// With their real values.
    [[nodiscard]] const QList<ValuesInput> &inputs() const { return m_inputs; }
    [[nodiscard]] QList<ValueInForce> describe(const StoredRelease &revision) const;
    /// For its values and its objects. The fields are those of its values.
    [[nodiscard]] Secrecy secrecyOf(const StoredRelease &revision) const;

private:
    [[nodiscard]] bool isSecret(const FieldPath &path) const;

    QList<ValuesInput> m_inputs;
    Values m_values;
    SecretValues m_known;
    bool m_readsSecrets = false;
};

} // namespace Pilothouse::Flux
