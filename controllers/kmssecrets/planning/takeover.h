#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"

namespace Pilothouse::Kms {

/// Values in a target that did not come from KMS, and that a sync would remove or overwrite.
struct Takeover
{
    /// No value if replacing the data of \a live with \a data loses none.
    static std::optional<Takeover> of(const QJsonObject &live, const QJsonObject &data, const KmsSecret &resource);

    /// "the keys A and B".
    [[nodiscard]] QString loss() const;

    QString author; ///< "Flux", or "someone else".
    QStringList keys;
};

} // namespace Pilothouse::Kms
