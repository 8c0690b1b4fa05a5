#include "controllers/kustomizations/apply/cluster/installation.h"

#include "controllers/kustomizations/apply/cluster/spec.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// "kustomize-controller:v1.8.2", without the registry or a digest.
QString imageOf(const QJsonValue &container)
{
    return container[u"image"].toString().section(u'@', 0, 0).section(u'/', -1);
}

/// kustomize-controller 1.8.2 is of Flux 2.8. The label has Flux's own version.
QVersionNumber fluxVersionOf(const QString &image, const QString &label)
{
    static const QRegularExpression inImage(uR"(:v?1\.(\d+\.\d+))"_s);
    static const QRegularExpression inLabel(uR"(\Av?2\.(\d+\.\d+))"_s);
    for (const QRegularExpressionMatch &match : {inImage.match(image), inLabel.match(label)}) {
        if (match.hasMatch())
            return QVersionNumber::fromString(u"2."_s + match.captured(1));
    }
    return {};
}

/// With the variables filled in whose values are in the Deployment itself.
QStringList commandLineOf(const QJsonValue &container)
{
    QStringList words = stringsOf(container[u"command"]) + stringsOf(container[u"args"]);
    for (const QJsonValue variable : container[u"env"].toArray()) {
        if (!variable[u"valueFrom"].isObject())
            words.replaceInStrings(u"$(%1)"_s.arg(variable[u"name"].toString()), variable[u"value"].toString());
    }
    return words;
}

} // namespace

Installation::Installation(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
{
    const QJsonValue labels = json[u"metadata"][u"labels"];
    const QJsonArray containers = json[u"spec"][u"template"][u"spec"][u"containers"].toArray();
    const auto hasItsImage = [](const QJsonValue &container) { return imageOf(container).contains(fluxManager); };
    const auto hasItsName = [](const QJsonValue &container) { return container[u"name"] == "manager"_L1; };

    auto manager = std::find_if(containers.begin(), containers.end(), hasItsImage);
    isKustomizeController =
        manager != containers.end() || id.name == fluxManager || labels[componentLabel] == fluxManager;
    if (!isKustomizeController)
        return;
    if (manager == containers.end())
        manager = std::find_if(containers.begin(), containers.end(), hasItsName);
    const QJsonValue container = manager == containers.end() ? containers.at(0) : QJsonValue(*manager);
    version = fluxVersionOf(imageOf(container), labels[u"app.kubernetes.io/version"].toString());
    arguments = {commandLineOf(container)};
}

} // namespace Pilothouse::Flux
