#include "controllers/kustomizations/builder/parts.h"

#include "controllers/kustomizations/kustomize/schemaneed.h"
#include "core/objects/kinds.h"

#include <QJsonArray>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype resourcesInAPart = 60;

bool treatsEachObjectByItself(const BuildFile &top)
{
    static const QStringList harmless =
        u"apiVersion kind metadata resources namespace patches images labels commonLabels commonAnnotations "
        "sortOptions"_s.split(u' ');
    const auto isHarmless = [&top](const QString &field) {
        return harmless.contains(field) || top.fields[field] == QJsonArray();
    };
    // One with no target must find its object, which is in only one of the parts.
    const auto hasTarget = [](const QJsonValue &patch) { return !patch[u"target"].toObject().isEmpty(); };
    const QJsonArray patches = top.fields[u"patches"].toArray();
    return !top.isComponent() && top.fields[u"sortOptions"][u"order"] == "fifo"_L1
           && std::ranges::all_of(top.fields.keys(), isHarmless)
           && std::all_of(patches.begin(), patches.end(), hasTarget);
}

bool reachesBeyondItsFolder(const BuildFile &file)
{
    static const QStringList fields{u"vars"_s, u"crds"_s, u"configurations"_s, u"openapi"_s, u"buildMetadata"_s};
    return std::ranges::any_of(fields, [&file](const QString &field) { return file.fields.contains(field); });
}

/// Kustomize's rules for references go by these names, in whatever group.
bool mayBeReferredTo(const GroupKind &type)
{
    static const QStringList kinds =
        u"ClusterRole ConfigMap Deployment IngressClass PersistentVolume PersistentVolumeClaim PriorityClass "
        "ReplicaSet ReplicationController Role Secret Service ServiceAccount StatefulSet StorageClass "
        "ValidatingAdmissionPolicy"_s.split(u' ');
    return kinds.contains(type.kind);
}

/// No two are alike, and none is of a kind that another may refer to. Kustomize ignores a namespace's own namespace,
/// and takes none for "default".
bool areUnrelated(const QList<ObjectId> &ids)
{
    QSet<ObjectId> distinct;
    for (ObjectId id : ids) {
        const bool isCustom = !isBuiltIn(id.type);
        if (isCustom ? mayBeReferredTo(id.type) : id.type != namespaceKind)
            return false;
        if (!isCustom || id.namespaceName == u"default")
            id.namespaceName.clear();
        distinct.insert(id);
    }
    return distinct.size() == ids.size();
}

} // namespace

QList<BuildFile> splitIntoParts(const Inputs &whole)
{
    const BuildFile &top = whole.buildFiles.first();
    const QStringList resources = stringsOf(top.fields[u"resources"]);
    const qsizetype count = resources.size() / resourcesInAPart;
    if (count < 2 || whole.holdsSecrets || whole.repeatsResource || !whole.plugins.isEmpty()
        || !treatsEachObjectByItself(top) || std::ranges::any_of(whole.buildFiles, reachesBeyondItsFolder))
        return {};

    QList<ObjectId> ids;
    for (const Definition &definition : whole.definitions)
        ids.append(definition.id);
    if (!areUnrelated(ids))
        return {};

    QList<BuildFile> parts;
    for (qsizetype index = 0; index < count; ++index) {
        const qsizetype start = resources.size() * index / count;
        const qsizetype end = resources.size() * (index + 1) / count;
        parts.emplaceBack(top).fields[u"resources"] = QJsonArray::fromStringList(resources.sliced(start, end - start));
    }
    return parts;
}

bool areIndependent(const QList<BuiltObject> &objects)
{
    QList<ObjectId> ids;
    for (const BuiltObject &object : objects)
        ids.append(object.manifest.id);
    return areUnrelated(ids);
}

} // namespace Pilothouse::Flux
