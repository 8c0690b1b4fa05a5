#include "controllers/dockercfg/pod.h"

namespace Pilothouse::Dockercfg {

Pod::Pod(const GroupKind &type, JsonView json)
    : Object(type, json)
    , account(json["spec"_L1]["serviceAccountName"_L1].toString(u"default"_s))
{
    for (const JsonView reference : json["spec"_L1]["imagePullSecrets"_L1].items())
        pullSecrets.append(reference["name"_L1].toString());

    static const QStringList reasons{u"ErrImagePull"_s,      u"ImagePullBackOff"_s,    u"InvalidImageName"_s,
                                     u"ErrImageNeverPull"_s, u"RegistryUnavailable"_s, u"SignatureValidationFailed"_s};
    for (const auto list : {"initContainerStatuses"_L1, "containerStatuses"_L1, "ephemeralContainerStatuses"_L1}) {
        for (const JsonView status : json["status"_L1][list].items()) {
            const JsonView waiting = status["state"_L1]["waiting"_L1];
            const QString reason = waiting["reason"_L1].toString();
            if (failure || !reasons.contains(reason))
                continue;
            failure =
                std::make_shared<FailedPull>(status["image"_L1].toString(), reason, waiting["message"_L1].toString());
        }
    }
}

} // namespace Pilothouse::Dockercfg
