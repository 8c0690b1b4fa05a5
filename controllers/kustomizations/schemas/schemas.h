#pragma once

#include "controllers/kustomizations/source/manifest.h"

namespace Pilothouse::Flux {

/// Something in an object that the API server would refuse.
struct SchemaFault
{
    QString field; ///< "spec.ports[0].port"
    QString problem; ///< Completes a sentence about the field. It quotes no value.
    QJsonValue value = QJsonValue::Undefined; ///< By which to find where it is written. Never shown.
    bool needsQuotes = false;
};

/// Kubernetes' own schemas, and those of the CRDs that it is given.
class Schemas
{
public:
    /// Anything but a CRD is passed over.
    void add(const Manifest &definition);
    [[nodiscard]] bool hasCrdOf(const GroupKind &type) const { return m_versions.contains(type); }

    /// No value if it has no schema for \a object. Of several CRDs for one kind, the most lenient counts.
    /// A placeholder suits any field, since nothing is known of the value that it stands for.
    [[nodiscard]] std::optional<QList<SchemaFault>> check(const QJsonObject &object) const;

    bool operator==(const Schemas &) const = default;

private:
    QMultiHash<GroupKind, QJsonArray> m_versions;
};

} // namespace Pilothouse::Flux
