#include "controllers/kmssecrets/planning/takeover.h"

#include "core/base/text.h"

namespace Pilothouse::Kms {
namespace {

/// The tool that last deployed one of \a keys. Labels prove nothing: a target inherits its KMSSecret's, Flux's too.
QString deployerOf(const QJsonObject &live, const QStringList &keys)
{
    static const QMap<QString, QString> deployers{{u"kustomize-controller"_s, u"Flux"_s},
                                                  {u"helm-controller"_s, u"Helm"_s},
                                                  {u"helm"_s, u"Helm"_s},
                                                  {u"argocd-controller"_s, u"Argo CD"_s}};
    for (const QJsonValue entry : live[u"metadata"][u"managedFields"].toArray()) {
        const auto holds = [fields = entry[u"fieldsV1"]](const QString &key) {
            return fields[u"f:data"][u"f:"_s + key].isObject() || fields[u"f:stringData"][u"f:"_s + key].isObject();
        };
        const QString deployer = deployers.value(entry[u"manager"].toString());
        if (!deployer.isEmpty() && std::ranges::any_of(keys, holds))
            return deployer;
    }
    return {};
}

bool wasWrittenFromKms(const QJsonObject &live, const KmsSecret &resource)
{
    // The operator leaves the version off a new ConfigMap until its next pass.
    const auto isResource = [&resource](const QJsonValue &owner) { return owner[u"uid"] == resource.uid; };
    const QJsonArray owners = live[u"metadata"][u"ownerReferences"].toArray();
    return live[u"metadata"][u"annotations"][versionKey].isString()
           || std::any_of(owners.begin(), owners.end(), isResource);
}

} // namespace

std::optional<Takeover> Takeover::of(const QJsonObject &live, const QJsonObject &data, const KmsSecret &resource)
{
    const QJsonObject stored = live[u"data"].toObject();
    QStringList keys = stored.keys();
    keys.removeIf([&](const QString &key) {
        return stored[key] == data[key] || (stored[key].toString().isEmpty() && data.contains(key));
    });
    const QString deployer = deployerOf(live, keys);
    if (keys.isEmpty() || (deployer.isEmpty() && wasWrittenFromKms(live, resource)))
        return std::nullopt;
    return Takeover{deployer.isEmpty() ? u"someone else"_s : deployer, keys};
}

QString Takeover::loss() const
{
    return (keys.size() == 1 ? u"the key "_s : u"the keys "_s) + listed(keys, 8);
}

} // namespace Pilothouse::Kms
