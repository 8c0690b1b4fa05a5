#include "controllers/kustomizations/kustomize/builtobject.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// A build may have renamed or moved an object, but its kind stays, and nearly always a part of its name.
class Origins
{
public:
    explicit Origins(const Inputs &inputs)
        : m_inputs(inputs)
    {
        for (const Definition &definition : inputs.definitions) {
            m_known.insert({definition.id.type, {}, definition.id.name}, definition.origin);
            m_known.insert(definition.id, definition.origin);
        }
        for (const Patch &patch : inputs.patches)
            addPatch(patch);
    }

    [[nodiscard]] Origin of(const ObjectId &id) const
    {
        Origin origin = definitionOf(id);
        for (const auto &[name, patch] : m_patches.value(id.type.kind)) {
            if (id.name.contains(name))
                origin.patches.append(patch);
        }
        return origin;
    }

private:
    void addPatch(const Patch &patch)
    {
        const bool isInline = patch.text->origin().isEmpty();
        const Location place = isInline ? patch.location : Location{patch.text->origin()};
        for (const Yaml::Document &document : patch.text->documents().value_or(QList<Yaml::Document>())) {
            const ObjectId own = Manifest(document.value.toObject()).id;
            const QString kind = patch.target[u"kind"].toString(own.type.kind);
            const QString name = patch.target.isEmpty() ? own.name : patch.target[u"name"].toString();
            m_patches[kind].append({name, {*patch.text->bytes(), document.line, place, isInline}});
        }
    }

    [[nodiscard]] Origin definitionOf(const ObjectId &id) const
    {
        for (const ObjectId &key : {id, ObjectId{id.type, {}, id.name}}) {
            if (m_known.contains(key))
                return m_known.value(key);
        }
        const auto likeness = [&id](const Definition &definition) {
            return definition.id.type != id.type ? -1
                                                 : definition.id.name.size() * id.name.contains(definition.id.name);
        };
        const auto best = std::ranges::max_element(m_inputs.definitions, {}, likeness);
        const bool isFound = best != m_inputs.definitions.end() && best->id.type == id.type;
        return isFound ? best->origin : Origin{m_inputs.buildFiles.first().origin.start};
    }

    const Inputs &m_inputs;
    QHash<ObjectId, Origin> m_known;
    QHash<QString, QList<std::pair<QString, Origin::Patch>>> m_patches; ///< By kind, each with the name that it is for.
};

} // namespace

Result<QList<BuiltObject>> BuiltObject::allIn(const QByteArray &built, const Inputs &inputs)
{
    const Origins origins(inputs);
    QList<BuiltObject> objects;
    static const QRegularExpression separator(uR"((?<=[\n\x{2028}\x{2029}])---\n)"_s);
    const QStringList pieces = QString::fromUtf8(built + "---\n").split(separator);
    for (const QString &text : pieces.first(pieces.size() - 1)) {
        const auto documents = Yaml::read(text.toUtf8());
        if (!documents) {
            return failureAt(u"What kustomize printed cannot be read: "_s + documents.error().message,
                             inputs.buildFiles.first().origin.start, Error::Kind::Refused);
        }
        Manifest manifest(documents->value(0).value.toObject());
        manifest.origin = origins.of(manifest.id);
        if (!objects.isEmpty() && !objects.last().text.endsWith(u'\n')) {
            const Manifest &culprit = objects.last().manifest;
            return failureAt(u"A value at the end of %1 ends in U+2028 or U+2029, so Flux would lose the object after "
                             "it, %2. Remove that character."_s.arg(culprit.id.text(), manifest.id.text()),
                             culprit.origin.start);
        }
        objects.append({text, manifest});
    }
    return objects;
}

QByteArray BuiltObject::toBytes(const QList<BuiltObject> &objects)
{
    QJsonArray list;
    for (const BuiltObject &object : objects)
        list.append(QJsonArray{object.text, object.manifest.json});
    return QJsonDocument(list).toJson(QJsonDocument::Compact);
}

QList<BuiltObject> BuiltObject::fromBytes(const QByteArray &bytes, const Inputs &inputs)
{
    const Origins origins(inputs);
    QList<BuiltObject> objects;
    for (const QJsonValue stored : QJsonDocument::fromJson(bytes).array()) {
        Manifest manifest(stored[1].toObject());
        manifest.origin = origins.of(manifest.id);
        objects.append({stored[0].toString(), manifest});
    }
    return objects;
}

} // namespace Pilothouse::Flux
