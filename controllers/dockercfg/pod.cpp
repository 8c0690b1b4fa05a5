#include "controllers/dockercfg/pod.h"

#include <QJsonArray>

namespace Pilothouse::Dockercfg {

Pod::Pod(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , account(json[u"spec"][u"serviceAccountName"].toString(u"default"_s))
{
    for (const QJsonValue reference : json[u"spec"][u"imagePullSecrets"].toArray())
        pullSecrets.append(reference[u"name"].toString());

    static const QStringList reasons{u"ErrImagePull"_s,      u"ImagePullBackOff"_s,    u"InvalidImageName"_s,
                                     u"ErrImageNeverPull"_s, u"RegistryUnavailable"_s, u"SignatureValidationFailed"_s};
    for (const QString &list : {u"initContainerStatuses"_s, u"containerStatuses"_s, u"ephemeralContainerStatuses"_s}) {
        for (const QJsonValue status : json[u"status"][list].toArray()) {
            const QJsonValue waiting = status[u"state"][u"waiting"];
            if (const QString reason = waiting[u"reason"].toString(); !failure && reasons.contains(reason))
                failure =
                    std::make_shared<FailedPull>(status[u"image"].toString(), reason, waiting[u"message"].toString());
        }
    }
}

} // namespace Pilothouse::Dockercfg
