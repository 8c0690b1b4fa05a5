#include "controllers/kustomizations/builder/batch.h"

#include "controllers/kustomizations/kustomize/schemaneed.h"
#include "controllers/kustomizations/source/digest.h"

#include <QSet>

namespace Pilothouse::Flux {
namespace {

/// A larger build gains little, and would keep the others waiting.
constexpr qsizetype maxBytes = qsizetype(64) << 10;

/// Equal for builds that may share a process; no value for one that may not.
std::optional<QByteArray> compatibilityOf(const Inputs &inputs)
{
    // The last two give objects names that are neither in the input nor in the output, and so cannot be checked for.
    static const QStringList solitary{u"buildMetadata"_s, u"vars"_s,       u"crds"_s,
                                      u"openapi"_s,       u"namePrefix"_s, u"nameSuffix"_s};
    const BuildFile &top = inputs.buildFiles.first();
    if (inputs.holdsSecrets || !inputs.plugins.isEmpty() || top.isComponent()
        || top.fields[u"sortOptions"][u"order"] != "fifo"_L1)
        return std::nullopt;
    QByteArray text = compactJson(top.fields);
    for (const SourceFilePtr &file : inputs.files)
        text += file->bytes().value_or(QByteArray()).left(maxBytes + 1 - std::min(text.size(), maxBytes + 1));
    if (text.size() > maxBytes || text.contains("local-config"))
        return std::nullopt;

    Digest digest;
    digest << static_cast<qint64>(canSkipSchema(inputs));
    for (const BuildFile &file : inputs.buildFiles) {
        if (std::ranges::any_of(solitary, [&file](const QString &field) { return file.fields.contains(field); }))
            return std::nullopt;
        for (const QString &path : stringsOf(file.fields[u"configurations"])) {
            if (const SourceFilePtr rules = inputs.files.value(resolvePath(file.folder(), path).value_or(QString())))
                digest << rules->digest();
        }
    }
    return digest.result();
}

/// Kustomize refuses a batch in which two objects have one id.
QSet<ObjectId> idsIn(const Inputs &inputs)
{
    QSet<ObjectId> ids;
    for (const Definition &definition : inputs.definitions) {
        const ObjectId &id = definition.id;
        const bool isClusterWide = id.type.kind == u"Namespace" || id.type.kind.startsWith(u"Cluster");
        ids.insert(isClusterWide ? ObjectId{id.type, {}, id.name} : id);
    }
    return ids;
}

void collectTexts(const QJsonValue &value, QSet<QString> &texts)
{
    for (const QJsonValue member : value.toObject())
        collectTexts(member, texts);
    for (const QJsonValue item : value.toArray())
        collectTexts(item, texts);
    if (!value.isObject() && !value.isArray())
        texts.insert(scalarText(value));
}

} // namespace

QList<QList<qsizetype>> formBatches(const QList<const Inputs *> &builds)
{
    struct Batch
    {
        QByteArray compatibility;
        QSet<ObjectId> ids = {};
        QList<qsizetype> members = {};
    };

    QList<Batch> batches;
    for (qsizetype index = 0; index < builds.size(); ++index) {
        const std::optional<QByteArray> compatibility = compatibilityOf(*builds[index]);
        if (!compatibility)
            continue;
        const QSet<ObjectId> ids = idsIn(*builds[index]);
        const auto fitting = std::ranges::find_if(batches, [&](const Batch &batch) {
            return batch.compatibility == compatibility && !batch.ids.intersects(ids);
        });
        Batch &batch = fitting == batches.end() ? batches.emplaceBack(*compatibility) : *fitting;
        batch.ids += ids;
        batch.members.append(index);
    }
    QList<QList<qsizetype>> groups;
    for (const Batch &batch : std::as_const(batches)) {
        if (batch.members.size() > 1)
            groups.append(batch.members);
    }
    return groups;
}

QList<bool> findEntangled(const QList<BatchMember> &members)
{
    QList<QSet<QString>> names;
    QList<QSet<QString>> mentions;
    for (const BatchMember &member : members) {
        QSet<QString> &own = names.emplaceBack();
        QSet<QString> &texts = mentions.emplaceBack();
        for (const Definition &definition : member.inputs->definitions)
            own.insert(definition.id.name);
        for (const BuiltObject &object : member.objects) {
            own.insert(object.manifest.id.name);
            QJsonObject json = object.manifest.json;
            for (const QString &key : {u"name"_s, u"namespace"_s})
                setField(json, {u"metadata"_s, key}, QJsonValue::Undefined);
            collectTexts(json, texts);
        }
    }
    QList<bool> entangled(members.size());
    for (qsizetype i = 0; i < members.size(); ++i) {
        for (qsizetype other = 0; other < members.size(); ++other)
            entangled[i] = entangled[i] || (other != i && mentions[i].intersects(names[other]));
    }
    return entangled;
}

} // namespace Pilothouse::Flux
