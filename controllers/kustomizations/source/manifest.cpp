#include "controllers/kustomizations/source/manifest.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace Pilothouse::Flux {

Location Origin::of(QString field) const
{
    while (!field.isEmpty() && !lines.contains(field))
        field.truncate(std::max(field.lastIndexOf(u'.'), field.lastIndexOf(u'[')));
    return {start.file, field.isEmpty() ? start.line : lines.value(field)};
}

Manifest::Manifest(const QJsonObject &json, Origin origin)
    : id{typeOf(json), json[u"metadata"][u"namespace"].toString(), scalarText(json[u"metadata"][u"name"])}
    , json(json)
    , origin(std::move(origin))
{
}

QStringList stringsOf(const QJsonValue &list)
{
    QStringList strings;
    for (const QJsonValue item : list.toArray())
        strings.append(scalarText(item));
    return strings;
}

QString scalarText(const QJsonValue &scalar)
{
    return scalar.isString() ? scalar.toString() : scalar.toVariant().toString();
}

QByteArray compactJson(const QJsonObject &object)
{
    // Kustomize reads JSON as YAML, where these would end a line.
    QByteArray json = QJsonDocument(object).toJson(QJsonDocument::Compact);
    return json.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029");
}

} // namespace Pilothouse::Flux
