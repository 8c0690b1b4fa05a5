#include "core/objects/podspec.h"

#include "core/objects/kinds.h"

namespace Pilothouse {

QJsonValue podSpecOf(const GroupKind &type, const QJsonValue &spec)
{
    if (type == podKind)
        return spec;
    const QJsonValue maker = type == cronJobKind ? spec[u"jobTemplate"][u"spec"] : spec;
    return maker[u"template"][u"spec"];
}

QJsonArray containersIn(const QJsonValue &podSpec)
{
    QJsonArray all = podSpec[u"containers"].toArray();
    for (const QJsonValue container : podSpec[u"initContainers"].toArray())
        all.append(container);
    return all;
}

QList<PodReference> referencesIn(const QJsonValue &podSpec, const QString &namespaceName)
{
    enum class Use { Environment, Volume, Other };
    QList<PodReference> references;
    const auto add = [&](const GroupKind &type, const QJsonValue &holder, QStringView key, Use use) {
        if (const QString name = holder[key].toString(); !name.isEmpty())
            references.append({{type, namespaceName, name},
                               holder[u"optional"].toBool(),
                               use == Use::Environment,
                               use == Use::Volume});
    };
    const auto addEither = [&add](const QJsonValue &secret, const QJsonValue &configMap, Use use) {
        add(secretKind, secret, u"name", use);
        add(secretKind, secret, u"secretName", use);
        add(configMapKind, configMap, u"name", use);
    };

    for (const QJsonValue container : containersIn(podSpec)) {
        for (const QJsonValue source : container[u"envFrom"].toArray())
            addEither(source[u"secretRef"], source[u"configMapRef"], Use::Environment);
        for (const QJsonValue variable : container[u"env"].toArray())
            addEither(variable[u"valueFrom"][u"secretKeyRef"], variable[u"valueFrom"][u"configMapKeyRef"],
                      Use::Environment);
    }
    for (const QJsonValue volume : podSpec[u"volumes"].toArray()) {
        addEither(volume[u"secret"], volume[u"configMap"], Use::Volume);
        add(persistentVolumeClaimKind, volume[u"persistentVolumeClaim"], u"claimName", Use::Volume);
        for (const QJsonValue source : volume[u"projected"][u"sources"].toArray())
            addEither(source[u"secret"], source[u"configMap"], Use::Volume);
    }
    for (const QJsonValue reference : podSpec[u"imagePullSecrets"].toArray())
        add(secretKind, reference, u"name", Use::Other);
    add(serviceAccountKind, podSpec, u"serviceAccountName", Use::Other);
    return references;
}

} // namespace Pilothouse
