#pragma once

#include "controllers/kustomizations/objects/fluxobject.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Flux {

inline const QString askAction = u"ask"_s;
inline const QString askWithSourceAction = u"ask-with-source"_s;
inline const QString suspendAction = u"suspend"_s;
inline const QString resumeAction = u"resume"_s;
inline const QString resetAction = u"reset"_s;
inline const QString forceAction = u"force"_s;

/// How an action looks at the cluster, when it is planned and while it is followed to its outcome.
struct LiveView
{
    std::function<std::shared_ptr<const FluxObject>(const ObjectId &)> find;
    /// Why the object is in its present state, down to the first cause.
    std::function<QString(const ObjectId &)> explain;
    /// The same, as of that very version of it and with secret values masked; empty until that is known.
    std::function<QString(const FluxObject &)> explainVersion;
    /// Whether the controller for that kind is running.
    std::function<Presence(const GroupKind &)> flux;
};

/// Ask Flux to reconcile, with or without the source; suspend or resume; and for a HelmRelease that has failed, reset
/// or force.
QList<Action> actionsFor(const FluxObject &object, const LiveView &view);

} // namespace Pilothouse::Flux
