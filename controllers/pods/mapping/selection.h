#pragma once

#include "controllers/pods/mapping/mapping.h"

namespace Pilothouse::Consul::V1 {

/// The pod as a member of one Consul service.
struct Instance
{
    Membership membership;
    Decided<QString> name;
    Decided<int> port = {};
    int position = 0; ///< Among the names of a pod that has several. Each has a proxy of its own.
    bool isReady = false;
    bool isFaulty = false;
};

/// Notes faults in \a mapping; and, if there is no instance, why.
QList<Instance> selectInstances(const Inputs &inputs, Mapping &mapping);

} // namespace Pilothouse::Consul::V1
