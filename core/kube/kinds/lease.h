#pragma once

#include "core/objects/object.h"

namespace Pilothouse {

struct Lease : Object
{
    static GroupKind groupKind() { return {u"coordination.k8s.io"_s, u"Lease"_s}; }

    Lease(const GroupKind &type, const QJsonObject &json)
        : Object(type, json)
        , holder(json[u"spec"][u"holderIdentity"].toString())
        , duration(json[u"spec"][u"leaseDurationSeconds"].toInt())
        , renewed(timeFromJson(json[u"spec"][u"renewTime"]))
        , transitions(json[u"spec"][u"leaseTransitions"].toInt())
    {
    }

    QString holder;
    std::chrono::seconds duration;
    QDateTime renewed;
    int transitions;
};

} // namespace Pilothouse
