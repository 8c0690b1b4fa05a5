#include "controllers/kustomizations/blame/mentions.h"

#include "controllers/kustomizations/source/paths.h"
#include "core/objects/fieldaddress.h"
#include "core/yaml/reader.h"

namespace Pilothouse::Flux {

namespace {

using How = FieldOrigin::How;

QList<Yaml::Document> documentsIn(const QByteArray &text)
{
    return Yaml::readWithAllLines(text).value_or(QList<Yaml::Document>());
}

/// 0 if \a document lacks the field.
int lineOf(const FieldAddress &field, const Yaml::Document &document)
{
    const std::optional<FieldPath> path = field.findIn(document.value);
    return path ? document.lines.value(lineKeyOf(document.value, *path)) : 0;
}

/// Likewise for a JSON patch.
int lineOfOperation(const FieldPath &path, const Yaml::Document &patch)
{
    for (qsizetype i = patch.value.toArray().size() - 1; i >= 0; --i) {
        FieldPath pointer = patch.value[i][u"path"].toString().split(u'/').mid(1);
        pointer.replaceInStrings(u"~1"_s, u"/"_s).replaceInStrings(u"~0"_s, u"~"_s);
        const FieldPath inPatch = FieldPath{QString::number(i), u"value"_s} + path.mid(pointer.size());
        if (patch.value[i][u"op"] != "test"_L1 && path.mid(0, pointer.size()) == pointer
            && !valueAtPath(patch.value, inPatch).isUndefined())
            return patch.lines.value(lineKeyOf(patch.value, inPatch));
    }
    return 0;
}

/// Whether a JSON patch moves the items of a list that holds the field.
bool shiftsItems(const FieldPath &path, const QJsonValue &patch)
{
    return std::ranges::any_of(patch.toArray(), [&path](const QJsonValue &operation) {
        const FieldPath pointer = operation[u"path"].toString().split(u'/').mid(1);
        bool isPosition = false;
        std::ignore = pointer.value(pointer.size() - 1).toInt(&isPosition);
        return isPosition && operation[u"op"] != "replace"_L1
               && path.mid(0, pointer.size() - 1) == pointer.first(pointer.size() - 1);
    });
}

bool isMeantFor(const Patch &patch, const Yaml::Document &document, const QList<ObjectId> &identities,
                const Inputs &inputs)
{
    const QJsonObject &target = patch.target;
    if (target.contains(u"labelSelector") || target.contains(u"annotationSelector"))
        return false;
    ObjectId wanted = Manifest(document.value.toObject()).id;
    if (!target.isEmpty())
        wanted = {{{}, target[u"kind"].toString()}, target[u"namespace"].toString(), target[u"name"].toString()};
    // One that is further down may be in another branch of the build.
    const BuildFile &top = inputs.buildFiles.first();
    const bool reachesAll = patch.location.file == top.origin.start.file || top.added.values().contains(patch.location);
    return std::ranges::any_of(identities, [&](const ObjectId &id) {
        return id.type.kind == wanted.type.kind && (wanted.name.isEmpty() ? reachesAll : id.name == wanted.name)
               && (wanted.namespaceName.isEmpty() || wanted.namespaceName == id.namespaceName);
    });
}

/// Where \a line of an inline patch stands in the file around it.
Location placeOfLine(const Patch &patch, int line, const QByteArray &around)
{
    const auto bareLines = [](const QByteArray &text) {
        QByteArrayList lines = text.split('\n');
        std::ranges::transform(lines, lines.begin(), [](const QByteArray &any) { return any.trimmed(); });
        return lines;
    };
    const QByteArrayList lines = bareLines(around).mid(patch.location.line - 1);
    const auto found = std::ranges::search(lines, bareLines(patch.text->text().toUtf8()).mid(0, line));
    const auto offset = found.empty() ? 0 : static_cast<int>(found.end() - lines.begin()) - 1;
    return {patch.location.file, patch.location.line + offset};
}

bool isInComponent(const Location &place, const Inputs &inputs)
{
    const auto holdsIt = [&place](const BuildFile &file) {
        return file.isComponent() && isWithin(place.file, parentPath(file.origin.start.file));
    };
    return std::ranges::any_of(inputs.buildFiles, holdsIt);
}

QByteArray fileAround(const Patch &patch, const BlameSubject &subject)
{
    const QList<SourceFilePtr> files = subject.writtenFiles();
    const auto found = std::ranges::find(files, patch.location.file, &SourceFile::origin);
    return found == files.end() ? QByteArray() : (*found)->text().toUtf8();
}

FieldOrigin mentionIn(const Patch &patch, int line, const BlameSubject &subject, const Inputs &inputs)
{
    const QString own = patch.text->origin();
    const Location place = own.isEmpty() ? placeOfLine(patch, line, fileAround(patch, subject)) : Location{own, line};
    return {place, isInComponent(patch.location, inputs) ? How::Component : How::Patch};
}

} // namespace

QList<FieldOrigin> mentionsOfField(const RenderedObject &object, const FieldPath &path, const BlameSubject &subject)
{
    static const QRegularExpression byPosition(uR"(\[\d+\])"_s);
    const Inputs inputs = subject.ownInputs();
    const FieldAddress field = FieldAddress::of(realJsonOf(object), path);
    QList<FieldOrigin> mentions;
    QList<ObjectId> identities{object.id};
    for (const Yaml::Document &document : documentsIn(object.origin.file)) {
        const ObjectId written = Manifest(document.value.toObject()).id;
        if (document.line != object.origin.start.line || written.type != object.id.type)
            continue;
        identities.append(written);
        if (const Location place{object.origin.start.file, lineOf(field, document)}; place.line > 0)
            mentions.append({place, isInComponent(place, inputs) ? How::Component : How::Base});
    }

    // These only say which object a patch is for.
    const bool isIdentity = path.size() == 1 || path == FieldPath{u"metadata"_s, u"name"_s}
                            || path == FieldPath{u"metadata"_s, u"namespace"_s};
    for (const Patch &patch : isIdentity ? QList<Patch>() : inputs.patches) {
        for (const Yaml::Document &document : documentsIn(patch.text->text().toUtf8())) {
            const int line = document.value.isArray() ? lineOfOperation(path, document) : lineOf(field, document);
            if (!isMeantFor(patch, document, identities, inputs))
                continue;
            if (shiftsItems(path, document.value) && field.text().contains(byPosition))
                mentions.clear();
            if (line == 0)
                continue;
            mentions.prepend(mentionIn(patch, line, subject, inputs));
        }
    }
    return mentions;
}

QList<FieldOrigin> mentionsOfValue(const BlameSubject &subject, const FieldPath &path)
{
    const Survey::Maker &maker = subject.makers.first();
    const Values values = Values::of(*maker.release, maker.inputs).value_or(Values());
    ValuePath steps;
    for (qsizetype i = 0; i < path.size(); ++i) {
        if (valueAtPath(values.merged, path.first(i)).isArray())
            steps.append(qsizetype(path[i].toInt()));
        else
            steps.append(path[i]);
    }

    QList<FieldOrigin> mentions;
    for (const auto &[place, source] : values.allSetting(steps)) {
        if (source.name == u"spec.values")
            mentions += mentionsOfField(maker.object, FieldPath{u"spec"_s, u"values"_s} + path, subject);
        else if (!place.file.isEmpty())
            mentions.append({place, How::Base});
    }
    for (FieldOrigin &mention : mentions)
        mention.how = mention.how == How::Base ? How::HelmValue : mention.how;
    if (const SourceFilePtr defaults = subject.chart()->files.value(u"values.yaml"_s)) {
        const Yaml::Document document = documentsIn(defaults->text().toUtf8()).value(0);
        if (const int line = document.lines.value(fieldText(steps)); line > 0 && !defaults->origin().isEmpty())
            mentions.append({{defaults->origin(), line}, How::ChartDefault});
    }
    for (FieldOrigin &mention : mentions)
        mention.subject = fieldText(steps);
    return mentions;
}

} // namespace Pilothouse::Flux
