#include "controllers/kustomizations/postbuild/copiedsecrets.h"

#include "core/objects/fields.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Kustomize reads its configuration with Go's JSON rules, so keys match in any case.
QJsonValue memberOf(const QJsonValue &object, const QString &name)
{
    for (const QString &key : object.toObject().keys()) {
        if (key.compare(name, Qt::CaseInsensitive) == 0)
            return object[key];
    }
    return QJsonValue::Undefined;
}

/// "data.[tls.key]", "data.tls\.key" and "env.[name=A].value" have the steps that one would expect.
QStringList stepsOf(const QString &fieldPath)
{
    static const QRegularExpression step(uR"(\[([^\]]*)\]|((?:\\\.|[^.\[])+))"_s);
    QStringList steps;
    for (const QRegularExpressionMatch &match : step.globalMatch(fieldPath))
        steps.append(match.captured(match.lastCapturedIndex()).replace(u"\\."_s, u"."_s));
    return steps;
}

QJsonValue itemOf(const QJsonArray &items, const QString &step)
{
    if (!step.contains(u'='))
        return items.at(step.toInt());
    for (const QJsonValue item : items) {
        if (scalarText(item[step.section(u'=', 0, 0)]) == step.section(u'=', 1))
            return item;
    }
    return QJsonValue::Undefined;
}

QStringList textsAt(const QJsonObject &object, const QStringList &steps)
{
    QJsonValue value = object;
    for (const QString &step : steps)
        value = value.isArray() ? itemOf(value.toArray(), step) : std::as_const(value)[step];
    QStringList texts;
    if (!value.isUndefined()) {
        forEachScalar(QJsonObject{{u"value"_s, value}},
                      [&texts](const FieldPath &, const QJsonValue &scalar) { texts.append(scalarText(scalar)); });
    }
    return texts;
}

bool isSecretData(const QStringList &steps)
{
    return steps.value(0) == u"data" || steps.value(0) == u"stringData";
}

/// One replacement, or one of the older vars.
struct Copy
{
    QJsonValue source;
    QStringList steps;
    QString delimiter = {};
    int index = 0;
    QJsonArray targets = {};
};

void collectCopies(const QJsonValue &config, QList<Copy> &copies)
{
    for (const QJsonValue item : config.toArray())
        collectCopies(item, copies);
    for (const QString &list : {u"replacements"_s, u"vars"_s}) {
        if (const QJsonValue entries = memberOf(config, list); entries.isArray())
            collectCopies(entries, copies);
    }
    if (const QJsonValue source = memberOf(config, u"source"_s); source.isObject()) {
        const QJsonValue options = memberOf(source, u"options"_s);
        copies.append({source, stepsOf(memberOf(source, u"fieldPath"_s).toString()), options[u"delimiter"].toString(),
                       options[u"index"].toInt(), memberOf(config, u"targets"_s).toArray()});
    } else if (const QJsonValue object = memberOf(config, u"objref"_s); object.isObject()) {
        copies.append({object, stepsOf(memberOf(memberOf(config, u"fieldref"_s), u"fieldPath"_s).toString())});
    }
}

QList<Copy> copiesIn(const Inputs &inputs)
{
    QList<Copy> copies;
    bool mayNameFiles = !inputs.plugins.isEmpty();
    for (const BuildFile &file : inputs.buildFiles) {
        collectCopies(file.fields, copies);
        mayNameFiles = mayNameFiles || file.fields.contains(u"replacements");
    }
    for (const Manifest &plugin : inputs.plugins)
        collectCopies(plugin.json, copies);
    for (const SourceFilePtr &file : mayNameFiles ? inputs.files.values() : QList<SourceFilePtr>()) {
        if (!file->text().contains(u"fieldPath", Qt::CaseInsensitive))
            continue;
        for (const Yaml::Document &document : file->documents().value_or(QList<Yaml::Document>()))
            collectCopies(document.value, copies);
    }
    return copies;
}

/// Loosely, since a build renames objects between one replacement and the next.
bool selects(const QJsonValue &selector, const ObjectId &id)
{
    const auto fits = [&selector](const QString &field, const QString &actual, bool isWhole) {
        const QString pattern = memberOf(selector, field).toString();
        return pattern.isEmpty() || (!isWhole && pattern.contains(actual))
               || actual.contains(QRegularExpression(isWhole ? QRegularExpression::anchoredPattern(pattern) : pattern));
    };
    return fits(u"kind"_s, id.type.kind, true) && fits(u"name"_s, id.name, false);
}

bool endsInSecret(const Copy &copy, const QList<Manifest> &objects)
{
    return std::any_of(copy.targets.begin(), copy.targets.end(), [&objects](const QJsonValue &target) {
        const auto isHit = [select = memberOf(target, u"select"_s)](const Manifest &object) {
            return object.id.type == secretKind && selects(select, object.id);
        };
        const auto isData = [](const QString &fieldPath) { return isSecretData(stepsOf(fieldPath)); };
        return std::ranges::any_of(stringsOf(memberOf(target, u"fieldPaths"_s)), isData)
               && std::ranges::any_of(objects, isHit);
    });
}

QStringList secretsCopiedBy(const Copy &copy, const QList<Manifest> &objects, const Inputs &inputs)
{
    // A name is no secret, wherever it is put.
    const bool copiesName = copy.steps.isEmpty() || (copy.steps.size() == 2 && copy.steps.first() == u"metadata");
    const bool isTargetSecret = !copiesName && endsInSecret(copy, objects);
    QStringList values;
    for (const Manifest &object : objects) {
        const bool isSecret = object.id.type == secretKind && isSecretData(copy.steps);
        if (!(isSecret || isTargetSecret) || !selects(copy.source, object.id))
            continue;
        values += textsAt(object.json, copy.steps);
        // A generated Secret that is only there to be copied from is in no output.
        if (isSecret && object.json.isEmpty() && values.isEmpty()) {
            for (const QString &value : inputs.generatedSecrets)
                values.append(QString::fromLatin1(value.toUtf8().toBase64()));
        }
    }
    for (const QString &whole : copy.delimiter.isEmpty() ? QStringList() : values)
        values.append(whole.split(copy.delimiter).value(copy.index));
    return values;
}

} // namespace

QStringList secretsCopiedIn(const Inputs &inputs, const QList<Manifest> &built)
{
    const QList<Copy> copies = copiesIn(inputs);
    if (copies.isEmpty())
        return {};
    // A later layer may overwrite or drop what an earlier one has copied.
    QList<Manifest> objects = built;
    for (const Definition &definition : inputs.definitions)
        objects.append(definition);
    for (const Patch &patch : inputs.patches)
        objects += patch.text->manifests();

    QStringList values;
    for (const Copy &copy : copies)
        values += secretsCopiedBy(copy, objects, inputs);
    values.removeDuplicates();
    return values;
}

} // namespace Pilothouse::Flux
