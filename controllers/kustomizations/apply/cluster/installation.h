#pragma once

#include "controllers/kustomizations/apply/cluster/fluxflags.h"

namespace Pilothouse::Flux {

inline const QString componentLabel = u"app.kubernetes.io/component"_s;

/// What a Deployment says of the kustomize-controller that it runs.
struct Installation : Object
{
    Installation(const GroupKind &type, const QJsonObject &json);

    bool isKustomizeController = false;
    QVersionNumber version; ///< Of Flux. Null if neither the image's tag nor a label tells it.
    ControllerArguments arguments;
};

} // namespace Pilothouse::Flux
