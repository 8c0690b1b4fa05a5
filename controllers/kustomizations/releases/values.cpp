#include "controllers/kustomizations/releases/values.h"

#include "controllers/kustomizations/postbuild/disguise.h"
#include "controllers/kustomizations/source/sourcefile.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

/// A file that SOPS has encrypted still shows its keys.
QJsonObject withPlaceholders(QJsonObject values)
{
    values.remove(u"sops");
    const auto standIn = [](const FieldPath &path, const QJsonValue &scalar) -> QJsonValue {
        if (!isEncrypted(scalar.toString()))
            return scalar;
        return scalar.toString().endsWith(u"type:str]") ? QJsonValue(placeholderFor(path.last()))
                                                        : QJsonValue::Undefined;
    };
    return withScalarsChanged(values, standIn).toObject();
}

/// Flux merges the inline values, assigns, and merges them once more. Its maps are references, so the assignment
/// survives only where it has gone into the inline values themselves: a list, or a map that nothing \a earlier has.
bool altersInlineValues(const ValuePath &path, const QJsonObject &earlier, const QJsonObject &inlineValues)
{
    for (qsizetype length = 1; length < path.size(); ++length) {
        const QJsonValue own = valueAt(inlineValues, path.first(length));
        if (own.isArray())
            return !valueAt(inlineValues, path.first(length + 1)).isUndefined();
        if (!own.isObject() || !valueAt(earlier, path.first(length)).isObject())
            return own.isObject();
    }
    return false;
}

void collectPathsOf(const QJsonValue &wanted, const QJsonValue &value, const ValuePath &path, QList<ValuePath> &paths)
{
    // A template may add quotes, or take them away.
    if (value == wanted || (!scalarText(value).isEmpty() && scalarText(value) == scalarText(wanted)))
        paths.append(path);
    for (const QString &key : value.toObject().keys())
        collectPathsOf(wanted, value[key], path + ValuePath{key}, paths);
    for (qsizetype i = 0; i < value.toArray().size(); ++i)
        collectPathsOf(wanted, value[i], path + ValuePath{i}, paths);
}

/// Where \a line of the text under \a key is written.
Location locateLineInKey(const Manifest &object, const QString &key, int line)
{
    if (const QString file = object.origin.keyFiles.value(key); !file.isEmpty())
        return {file, line};
    const bool isPlain = object.json[u"stringData"][key].isString();
    Location place = object.origin.of((isPlain ? u"stringData."_s : u"data."_s) + key);
    const QByteArray written = object.origin.file.split('\n').value(place.line - 1);
    if (written.split('#').first().contains(": |"))
        place.line += line;
    return place;
}

Location locateInKey(const Manifest &object, const QString &key, const QString &field)
{
    const Yaml::Document document =
        Yaml::readWithAllLines(valuesOf(object).value(key).toUtf8()).value_or(QList<Yaml::Document>()).value(0);
    return locateLineInKey(object, key, Origin{{{}, 1}, document.lines}.of(field).line);
}

} // namespace

class Values::Merger
{
public:
    Merger(const HelmRelease &release, Disguise disguise)
        : m_release(release)
        , m_disguise(std::move(disguise))
    {
        const auto noteIfSecret = [this](const FieldPath &path, const QJsonValue &scalar) {
            return m_release.secretValueFields.contains(path) ? noteSecret(scalar) : scalar;
        };
        m_inline = release.spec[u"values"].toObject();
        if (!release.secretValueFields.isEmpty())
            m_inline = withScalarsChanged(m_inline, noteIfSecret).toObject();
    }

    Result<> add(const ValuesReference &reference, const ValuesInput &input)
    {
        const QString subject = nameOf(reference);
        if (!input.object && !input.promisedBy.isEmpty())
            return addUnknown(reference, u"Only a cluster has %1, which %2 makes."_s.arg(subject, input.promisedBy)
                                             + howToSupply(reference.id));
        const TextMap data = input.object ? valuesOf(*input.object) : TextMap();
        if (!data.contains(reference.key) && reference.isOptional)
            return {};
        if (!input.object)
            return fail(reference,
                        u"%1, which has its values, is not in the checkout."_s.arg(subject) + howToSupply(reference.id),
                        Error::Kind::NotFound);
        if (!data.contains(reference.key))
            return fail(reference, u"%1 has no key %2."_s.arg(subject, reference.key));

        const QString text = data.value(reference.key);
        const bool isSecret = reference.id.type == secretKind || !input.object->secretFields.isEmpty();
        if (isEncrypted(text) || text.startsWith(placeholderFor(reference.key))) {
            const QJsonObject keys = fileHolding(text.toUtf8(), {})->manifests().value(0).json;
            if (reference.targetPath.isEmpty())
                m_values.merged = mergedValues(m_values.merged, withPlaceholders(keys));
            return addUnknown(reference, u"%1 is encrypted, and you have no SOPS key for it."_s.arg(subject));
        }
        return reference.targetPath.isEmpty() ? addDocument(reference, *input.object, isSecret)
                                              : addAssignments(reference, text, isSecret);
    }

    Values finish()
    {
        const auto locate = [origin = m_release.origin](const QString &field) {
            return origin.exactly(u"spec.values."_s + field);
        };
        m_values.m_layers.append({m_inline, locate, {u"spec.values"_s}});
        m_values.m_layers += m_overriding;
        m_values.merged = mergedValues(m_values.merged, m_inline);
        for (const auto &[targetPath, assignment] : m_integers.asKeyValueRange()) {
            if (valueAt(m_values.merged, assignment.path) == assignment.value)
                m_values.integers.append(targetPath + u'=' + QString::number(assignment.value.toInteger()));
        }
        return m_values;
    }

private:
    static QString nameOf(const ValuesReference &reference)
    {
        return reference.id.type.kind + u' ' + reference.id.path();
    }

    [[nodiscard]] Location locate(const ValuesReference &reference) const
    {
        return m_release.origin.exactly(reference.field);
    }

    [[nodiscard]] Result<> fail(const ValuesReference &reference, const QString &message,
                                Error::Kind kind = Error::Kind::Failed) const
    {
        return failureAt(message, locate(reference), kind);
    }

    QJsonValue noteSecret(const QJsonValue &scalar)
    {
        m_values.secretTexts.append(scalarText(scalar));
        return m_disguise && m_disguise(scalarText(scalar)) ? disguised(scalar) : scalar;
    }

    QJsonValue noteSecretsIn(const QJsonValue &value)
    {
        return withScalarsChanged(value,
                                  [this](const FieldPath &, const QJsonValue &scalar) { return noteSecret(scalar); });
    }

    Result<> addUnknown(const ValuesReference &reference, const QString &why)
    {
        if (!m_values.unknown.contains(why)) {
            m_values.unknown.append(why);
            m_values.warnings.append({u"It is rendered without some of its values. "_s + why, locate(reference)});
        }
        return reference.targetPath.isEmpty() ? Result<>()
                                              : addAssignments(reference, placeholderFor(reference.key), false);
    }

    Result<> addDocument(const ValuesReference &reference, const Manifest &object, bool isSecret)
    {
        const auto locateField = std::bind_front(locateInKey, object, reference.key);
        const SourceFilePtr file = fileHolding(valuesOf(object).value(reference.key).toUtf8(), {});
        const QString subject = u"The key %1 of %2 %3"_s.arg(reference.key, object.id.type.kind, object.id.path());
        if (const std::optional<Error> fault = file->parseFault()) {
            const Location place = locateLineInKey(object, reference.key, fault->location.line);
            return failureAt(u"%1 is not valid YAML: %2."_s.arg(subject, fault->message),
                             place.file.isEmpty() ? locate(reference) : place);
        }
        QJsonObject values;
        for (const Yaml::Document &document : *file->documents()) {
            if (!document.value.isObject())
                return fail(reference, u"%1 holds no map. Is a targetPath missing?"_s.arg(subject));
            // Helm reads only the first.
            if (values.isEmpty())
                values = (isSecret ? noteSecretsIn(document.value) : document.value).toObject();
        }
        m_values.merged = mergedValues(m_values.merged, values);
        m_values.m_layers.append({values, locateField, {nameOf(reference), isSecret}});
        return {};
    }

    Result<> addAssignments(const ValuesReference &reference, const QString &text, bool isSecret)
    {
        const Result<QList<Assignment>> assignments = parseAssignments(reference.targetPath, text, reference.isLiteral);
        if (!assignments) {
            const QString message = u"The key %1 of %2 cannot be assigned to %3: %4."_s;
            return fail(reference, message.arg(reference.key, reference.id.name, reference.targetPath,
                                               assignments.error().message));
        }
        const QJsonObject earlier = m_values.merged;
        m_values.merged = mergedValues(earlier, m_inline);
        for (const auto &[path, written] : *assignments) {
            const QJsonValue value = isSecret ? noteSecretsIn(written) : written;
            const bool wins = altersInlineValues(path, earlier, m_inline);
            if (!valueAt(m_inline, path).isUndefined()) {
                const QString message = u"%1 is set both by this targetPath and in spec.values. Flux takes %2."_s;
                m_values.warnings.append(
                    {message.arg(reference.targetPath, wins ? u"this one" : u"the one in spec.values"),
                     locate(reference)});
            }
            m_values.merged = withValueAt(m_values.merged, path, value).toObject();
            // A command line is no place for a secret.
            if (value.isDouble() && !isSecret && assignments->size() == 1)
                m_integers.insert(reference.targetPath, {path, value});
            if (wins)
                m_inline = withValueAt(m_inline, path, value).toObject();
            const auto place = [origin = m_release.origin, field = reference.field](const QString &) {
                return origin.exactly(field);
            };
            (wins ? m_overriding : m_values.m_layers)
                .append({withValueAt({}, path, value), place, {nameOf(reference), isSecret}});
        }
        return {};
    }

    const HelmRelease &m_release;
    Disguise m_disguise;
    Values m_values;
    QJsonObject m_inline;
    QMap<QString, Assignment> m_integers;
    QList<Layer> m_overriding; ///< The assignments that beat the inline values.
};

Result<Values> Values::of(const HelmRelease &release, const QList<ValuesInput> &inputs, const Disguise &disguise)
{
    Merger merger(release, disguise);
    for (qsizetype i = 0; i < inputs.size(); ++i) {
        if (const Result<> added = merger.add(release.valuesFrom[i], inputs[i]); !added)
            return failure(added.error());
    }
    return merger.finish();
}

std::optional<Location> Values::locate(ValuePath path) const
{
    for (; !path.isEmpty(); path.removeLast()) {
        for (const Layer &layer : m_layers | std::views::reverse) {
            if (valueAt(layer.values, path).isUndefined())
                continue;
            const Location place = layer.locate(fieldText(path));
            return place.file.isEmpty() ? std::nullopt : std::optional(place);
        }
    }
    return std::nullopt;
}

std::optional<Values::Source> Values::sourceOf(const ValuePath &path) const
{
    for (const Layer &layer : m_layers | std::views::reverse) {
        if (!valueAt(layer.values, path).isUndefined())
            return layer.source;
    }
    return std::nullopt;
}

QList<std::pair<Location, Values::Source>> Values::allSetting(const ValuePath &path) const
{
    QList<std::pair<Location, Source>> places;
    for (const Layer &layer : m_layers | std::views::reverse) {
        if (!valueAt(layer.values, path).isUndefined())
            places.emplaceBack(layer.locate(fieldText(path)), layer.source);
    }
    return places;
}

std::optional<Location> Values::locateLike(const QString &field, const QJsonValue &value) const
{
    QList<ValuePath> paths;
    collectPathsOf(value, merged, {}, paths);
    const auto sharedEnding = [&field](const ValuePath &path) {
        const QString text = fieldText(path);
        return std::mismatch(text.crbegin(), text.crend(), field.crbegin(), field.crend()).first - text.crbegin();
    };
    return paths.isEmpty() ? std::nullopt : locate(std::ranges::max(paths, {}, sharedEnding));
}

QString howToSupply(const ObjectId &id)
{
    return u" To supply it, add --cluster-objects <(kubectl get %1 -n %2 %3 -o yaml)."_s.arg(
        id.type.kind.toLower(), shellWord(id.namespaceName), shellWord(id.name));
}

} // namespace Pilothouse::Flux
