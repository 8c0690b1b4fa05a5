#pragma once

#include "core/kube/object.h"

namespace Pilothouse::Dockercfg {

inline const GroupKind podKind{{}, u"Pod"_s};

struct Pod : Object
{
    struct FailedPull
    {
        QString image;
        QString reason;
        QString message;
    };

    Pod(const GroupKind &type, JsonView json);

    QString account;
    QStringList pullSecrets;
    std::shared_ptr<const FailedPull> failure; ///< Of its first container that has one; null if none has.
};

} // namespace Pilothouse::Dockercfg
