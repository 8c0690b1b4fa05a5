#include "controllers/kustomizations/schemas/builtintypes.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace Qt::StringLiterals;

namespace Pilothouse::Flux {
namespace {

BuiltInTypes::Struct structFrom(const QJsonObject &json)
{
    BuiltInTypes::Struct fields;
    for (auto field = json.begin(); field != json.end(); ++field) {
        const QString type = field->toString();
        const bool omitsEmpty = type.endsWith(u'?');
        fields.insert(field.key(), {omitsEmpty ? type.chopped(1) : type, omitsEmpty});
    }
    return fields;
}

/// Oldest first.
QList<BuiltInTypes> readReleases()
{
    QFile file(u":/builtintypes/types.json"_s);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("The program was built without its table of built-in types.");
    QList<BuiltInTypes> releases;
    BuiltInTypes types;
    for (const QJsonValue release : QJsonDocument::fromJson(file.readAll()).array()) {
        types.flux = QVersionNumber::fromString(release[u"flux"].toString());
        const QJsonObject changes = release[u"structs"].toObject();
        for (auto change = changes.begin(); change != changes.end(); ++change) {
            if (change->isNull())
                types.structs.remove(change.key());
            else
                types.structs.insert(change.key(), structFrom(change->toObject()));
        }
        releases.append(types);
    }
    return releases;
}

} // namespace

const BuiltInTypes &BuiltInTypes::of(const QVersionNumber &flux)
{
    static const QList<BuiltInTypes> releases = readReleases();
    const auto later = std::ranges::upper_bound(releases, flux, {}, &BuiltInTypes::flux);
    return later == releases.begin() ? *later : *std::prev(later);
}

} // namespace Pilothouse::Flux
