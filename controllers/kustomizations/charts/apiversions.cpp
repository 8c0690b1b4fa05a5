#include "controllers/kustomizations/charts/apiversions.h"

#include "controllers/kustomizations/schemas/builtintypes.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

void addApi(QSet<QString> &apis, const QString &groupVersion, const QString &kind)
{
    apis << groupVersion << groupVersion + u'/' + kind;
}

} // namespace

void addApisShownBy(const Manifest &object, QSet<QString> &apis)
{
    if (object.id.type.group.contains(u'.'))
        addApi(apis, object.json[u"apiVersion"].toString(), object.id.type.kind);
    if (object.id.type != crdKind)
        return;
    const QJsonValue spec = object.json[u"spec"];
    for (const QJsonValue version : spec[u"versions"].toArray()) {
        if (version[u"served"].toBool())
            addApi(apis, spec[u"group"].toString() + u'/' + version[u"name"].toString(),
                   spec[u"names"][u"kind"].toString());
    }
}

QSet<QString> apisOfCrdsIn(const QString &text)
{
    static const QRegularExpression definition(uR"(\bkind: *"?CustomResourceDefinition\b)"_s);
    static const QRegularExpression group(uR"(\bgroup: *"?([a-z0-9-]+\.[a-z0-9.-]+))"_s);
    static const QRegularExpression kind(uR"((?s)\bnames:.{0,400}?\bkind: *"?(\w+))"_s);
    static const QRegularExpression version(uR"(\bname: *"?(v\d+(?:alpha\d+|beta\d+)?)\b)"_s);
    QSet<QString> apis;
    if (!text.contains(crdKind.kind))
        return apis;
    for (const QString &document : text.split(u"\n---"_s).filter(definition)) {
        const QString groupName = group.match(document).captured(1);
        const QString kindName = kind.match(document).captured(1);
        for (const QRegularExpressionMatch &match : version.globalMatch(groupName.isEmpty() ? QString() : document))
            addApi(apis, groupName + u'/' + match.captured(1), kindName);
    }
    return apis;
}

QSet<QString> apiGroupsMentionedIn(const QString &text)
{
    static const QRegularExpression group(uR"((?<![a-z0-9.-])([a-z0-9-]++(?:\.[a-z0-9-]++)++)/[v%])"_s);
    QSet<QString> groups;
    for (const QRegularExpressionMatch &match : group.globalMatch(text))
        groups.insert(match.captured(1));
    return groups;
}

QStringList apisFor(const QSet<QString> &groups, const QSet<QString> &served)
{
    static const QRegularExpression form(uR"(\A[\w.-]+/\w+(/\w+)?\z)"_s);
    QStringList apis;
    for (const QString &api : served) {
        if (groups.contains(api.first(std::max<qsizetype>(api.indexOf(u'/'), 0))) && api.contains(form))
            apis.append(api);
    }
    apis.sort();
    return apis;
}

const QStringList &builtInKindApis()
{
    static const QStringList apis = [] {
        static const QRegularExpression stable(uR"(\A((?:[\w.]+/)?v\d+)\.(\w+)\z)"_s);
        QStringList found;
        for (const auto &[name, fields] : BuiltInTypes::newest().structs.asKeyValueRange()) {
            const QRegularExpressionMatch match = stable.match(name);
            if (match.hasMatch() && fields.contains(u"kind"_s) && fields.contains(u"metadata"_s))
                found.append(match.captured(1) + u'/' + match.captured(2));
        }
        // The server has these besides.
        found << u"apiextensions.k8s.io/v1/CustomResourceDefinition"_s << u"apiregistration.k8s.io/v1"_s
              << u"apiregistration.k8s.io/v1/APIService"_s;
        found.sort();
        return found;
    }();
    return apis;
}

} // namespace Pilothouse::Flux
