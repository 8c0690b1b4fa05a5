#include "app/cli/diffjson.h"

#include "app/cli/checkout.h"
#include "app/cli/selection.h"

#include <QJsonArray>

namespace Pilothouse {

namespace {

QJsonObject objectJson(const Flux::ObjectDiff &object)
{
    QJsonObject json{{u"kind"_s, object.id.type.kind},
                     {u"group"_s, object.id.type.group},
                     {u"namespace"_s, object.id.namespaceName},
                     {u"name"_s, object.id.name},
                     {u"change"_s, changeName(object.change)}};
    QJsonArray fields;
    for (const Flux::FieldDiff &field : object.fields)
        fields.append(QJsonObject{{u"path"_s, field.path}, {u"before"_s, field.before}, {u"after"_s, field.after}});
    json[u"fields"] = fields;
    if (const std::optional<ObjectId> &maker = object.maker)
        json[maker->type == Flux::helmReleaseKind ? u"release"_s : u"resourceSet"_s] = maker->path();
    if (object.change != Flux::Change::Changed)
        json[u"object"] = object.object;
    return json;
}

QJsonArray impactJson(QList<Flux::Impact> impacts)
{
    std::ranges::stable_sort(impacts, &Flux::Impact::isBefore);
    QJsonArray list;
    for (const Flux::Impact &impact : std::as_const(impacts)) {
        list.append(QJsonObject{{u"kind"_s, impact.kindName()},
                                {u"object"_s, impact.object.text()},
                                {u"subject"_s, impact.subject},
                                {u"before"_s, impact.before},
                                {u"after"_s, impact.after}});
    }
    return list;
}

} // namespace

QJsonArray objectsJson(const QList<Flux::ObjectDiff> &objects)
{
    QJsonArray list;
    std::ranges::transform(objects, std::back_inserter(list), objectJson);
    return list;
}

QJsonDocument diffJson(const Flux::RenderDiff &diff)
{
    QJsonArray list;
    for (const Flux::KustomizationDiff &kustomization : diff.inOrder()) {
        QJsonArray releases;
        QJsonArray sets;
        for (const Node &maker : kustomization.makerNotes)
            (maker.id.type == Flux::helmReleaseKind ? releases : sets).append(rowJson(maker));
        list.append(QJsonObject{{u"namespace"_s, kustomization.id.namespaceName},
                                {u"name"_s, kustomization.id.name},
                                {u"change"_s, changeName(kustomization.change)},
                                {u"state"_s, stateName(kustomization.state)},
                                {u"message"_s, kustomization.note},
                                {u"impact"_s, impactJson(kustomization.impacts)},
                                {u"folded"_s, kustomization.foldedCount},
                                {u"warnings"_s, warningsJson(kustomization.warnings)},
                                {u"releases"_s, releases},
                                {u"resourceSets"_s, sets},
                                {u"objects"_s, objectsJson(kustomization.objects)}});
    }
    return QJsonDocument(list);
}

} // namespace Pilothouse
