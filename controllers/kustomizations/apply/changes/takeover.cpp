#include "controllers/kustomizations/apply/changes/takeover.h"

#include "controllers/kustomizations/apply/cluster/spec.h"
#include "core/objects/fields.h"

#include <QJsonDocument>

namespace Pilothouse::Flux {
namespace {

const FieldPath managedFields{u"metadata"_s, u"managedFields"_s};

QList<FieldPath> leftovers()
{
    return {{u"metadata"_s, u"annotations"_s, u"kubectl.kubernetes.io/last-applied-configuration"_s},
            {u"metadata"_s, u"annotations"_s, keyPrefix + u"checksum"_s},
            {u"metadata"_s, u"annotations"_s, u"fluxcd.io/sync-checksum"_s},
            {u"metadata"_s, u"labels"_s, u"fluxcd.io/sync-gc-mark"_s}};
}

bool isFluxs(const QJsonValue &entry)
{
    return entry[u"manager"] == fluxManager && entry[u"operation"] == "Apply"_L1;
}

/// Flux matches each name as a prefix.
bool isTaken(const QJsonValue &entry, const QStringList &overridden)
{
    QStringList names = overridden + QStringList{u"kubectl"_s};
    if (entry[u"operation"] == "Update"_L1)
        names << u"before-first-apply"_s << fluxManager;
    const auto matches = [manager = entry[u"manager"].toString()](const QString &name) {
        return manager.startsWith(name);
    };
    return entry[u"subresource"].toString().isEmpty() && !isFluxs(entry) && std::ranges::any_of(names, matches);
}

QJsonObject united(QJsonObject fields, const QJsonObject &more)
{
    for (auto member = more.begin(); member != more.end(); ++member) {
        const QJsonValue known = fields.value(member.key());
        QJsonObject both = united(known.toObject(), member->toObject());
        // With no members a node stands for itself; among members, "." does.
        if (!both.isEmpty() && (known == QJsonObject() || member->toObject().isEmpty()))
            both.insert(u".", QJsonObject());
        fields.insert(member.key(), both);
    }
    return fields;
}

/// \a key is "k:" and the fields that identify an item, or "v:" and its value.
bool standsFor(const QString &key, const QJsonValue &item)
{
    const QJsonValue named = QJsonDocument::fromJson(u"[%1]"_s.arg(key.mid(2)).toUtf8())[0];
    if (key.startsWith(u"v:"))
        return named == item;
    const auto agrees = [&](const QString &field) { return named[field] == item[field]; };
    return key.startsWith(u"k:") && std::ranges::all_of(named.toObject().keys(), agrees);
}

QJsonValue stripped(const QJsonValue &value, const QJsonObject &taken, const QJsonObject &kept);

/// Undefined if the child goes.
QJsonValue strippedChild(const QJsonValue &child, const QString &key, const QJsonObject &taken, const QJsonObject &kept)
{
    const QJsonObject below = taken[key].toObject();
    if (!kept.contains(key) && (below.isEmpty() || below.contains(u".")))
        return QJsonValue::Undefined;
    return stripped(child, below, kept[key].toObject());
}

QJsonValue stripped(const QJsonValue &value, const QJsonObject &taken, const QJsonObject &kept)
{
    const QStringList keys = taken.keys();
    if (value.isObject()) {
        QJsonObject object = value.toObject();
        for (const QString &key : keys) {
            if (const QString name = key.mid(2); key.startsWith(u"f:") && object.contains(name))
                object.insert(name, strippedChild(object.value(name), key, taken, kept));
        }
        return object;
    }
    if (!value.isArray())
        return value;
    QJsonArray items;
    for (const QJsonValue item : value.toArray()) {
        const auto key = std::ranges::find_if(keys, [&item](const QString &any) { return standsFor(any, item); });
        if (const QJsonValue left = key == keys.end() ? item : strippedChild(item, *key, taken, kept);
            !left.isUndefined())
            items.append(left);
    }
    return items;
}

} // namespace

std::optional<Takeover> Takeover::of(const QJsonObject &live, const QStringList &overridden)
{
    Takeover takeover;
    QJsonArray entries;
    QJsonObject own;
    QJsonObject fields;
    for (const QJsonValue entry : fieldAt(live, managedFields).toArray()) {
        if (!isTaken(entry, overridden) && !isFluxs(entry)) {
            entries.append(entry);
            continue;
        }
        if (isTaken(entry, overridden))
            takeover.managers.append(entry[u"manager"].toString());
        if (own.isEmpty() || isFluxs(entry))
            own = entry.toObject();
        fields = united(fields, entry[u"fieldsV1"].toObject());
    }
    if (!takeover.managers.isEmpty()) {
        own[u"manager"] = fluxManager;
        own[u"operation"] = u"Apply"_s;
        own[u"fieldsV1"] = fields;
        setField(takeover.patch, managedFields, entries << own);
    }
    for (const FieldPath &path : leftovers()) {
        if (!fieldAt(live, path).isUndefined())
            setField(takeover.patch, path, QJsonValue::Null);
    }
    return takeover.patch.isEmpty() ? std::nullopt : std::optional(takeover);
}

QJsonObject withoutTakenFields(const QJsonObject &dryRun, const QStringList &overridden)
{
    QJsonObject taken;
    QJsonObject kept;
    for (const QJsonValue entry : fieldAt(dryRun, managedFields).toArray()) {
        QJsonObject &fields = isTaken(entry, overridden) ? taken : kept;
        fields = united(fields, entry[u"fieldsV1"].toObject());
    }
    QJsonObject object = stripped(dryRun, taken, kept).toObject();
    for (const FieldPath &path : leftovers()) {
        if (!fieldAt(object, path).isUndefined())
            setField(object, path, QJsonValue::Undefined);
    }
    return object;
}

} // namespace Pilothouse::Flux
