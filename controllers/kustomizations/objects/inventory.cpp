#include "controllers/kustomizations/objects/inventory.h"

#include "core/base/text.h"

#include <QJsonArray>

namespace Pilothouse::Flux {
namespace {

bool mayHaveColons(const GroupKind &type)
{
    return type.group == u"rbac.authorization.k8s.io";
}

} // namespace

QString inventoryId(const ObjectId &id)
{
    const QString name = mayHaveColons(id.type) ? QString(id.name).replace(u':', u"__"_s) : id.name;
    return QStringList{id.namespaceName, name, id.type.group, id.type.kind}.join(u'_');
}

std::optional<ObjectId> parseInventoryId(const QString &text)
{
    QStringList parts = text.split(u'_');
    if (parts.size() < 4)
        return std::nullopt;
    ObjectId id;
    id.namespaceName = parts.takeFirst();
    id.type.kind = parts.takeLast();
    id.type.group = parts.takeLast();
    id.name = parts.join(u'_');
    if (mayHaveColons(id.type))
        id.name.replace(u"__"_s, u":"_s);
    return id.name.isEmpty() || id.type.kind.isEmpty() ? std::nullopt : std::optional(id);
}

Result<Inventory> inventoryOf(const QJsonObject &kustomization)
{
    Inventory inventory;
    for (const QJsonValue entry : kustomization[u"status"][u"inventory"][u"entries"].toArray()) {
        const QString text = entry[u"id"].toString();
        const std::optional<ObjectId> id = parseInventoryId(text);
        if (!id)
            return failure(Error::Kind::Failed,
                           u"Its inventory holds \"%1\", which is no id."_s.arg(oneLine(text, 80)));
        inventory.insert(*id, entry[u"v"].toString());
    }
    return inventory;
}

QJsonObject inventoryJson(const Inventory &inventory)
{
    QJsonArray entries;
    for (const auto &[id, version] : inventory.asKeyValueRange())
        entries.append(QJsonObject{{u"id"_s, inventoryId(id)}, {u"v"_s, version}});
    return {{u"entries"_s, entries}};
}

} // namespace Pilothouse::Flux
