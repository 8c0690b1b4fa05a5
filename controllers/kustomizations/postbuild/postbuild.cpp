#include "controllers/kustomizations/postbuild/postbuild.h"

#include "controllers/kustomizations/kustomize/diagnosis.h"
#include "controllers/kustomizations/kustomize/targets.h"
#include "controllers/kustomizations/postbuild/copiedsecrets.h"
#include "controllers/kustomizations/postbuild/expansion.h"
#include "controllers/kustomizations/postbuild/variablelocations.h"
#include "controllers/kustomizations/postbuild/variables.h"
#include "core/base/text.h"
#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

const QString labelsKey = u"labels"_s;
const QString annotationsKey = u"annotations"_s;

QString describe(const ObjectId &id)
{
    return id.type.kind + u' ' + id.name;
}

QString typeName(const QJsonValue &value)
{
    static const QMap<QJsonValue::Type, QString> names{{QJsonValue::Null, u"null"_s},
                                                       {QJsonValue::Bool, u"a boolean"_s},
                                                       {QJsonValue::Double, u"a number"_s},
                                                       {QJsonValue::Array, u"a list"_s},
                                                       {QJsonValue::Object, u"a map"_s}};
    return names.value(value.type());
}

/// What Flux or the API server would refuse.
std::optional<Error> refusalOf(const Manifest &object, const Kustomization &kustomization)
{
    for (const QString &field : {labelsKey, annotationsKey}) {
        const QJsonValue entries = object.json[u"metadata"][field];
        for (const QString &key : entries.toObject().keys()) {
            const QString message = u"In the %1 of %2, %3 is %4. The API server takes only strings."_s;
            if (!entries[key].isString() && !entries[key].isNull())
                return errorAt(message.arg(field, describe(object.id), key, typeName(entries[key])),
                               object.origin.of(u"metadata.%1.%2"_s.arg(field, key)));
        }
    }
    const QString decrypt = object.json[u"metadata"][annotationsKey][QString(keyPrefix + u"decrypt"_s)].toString();
    if (object.id.type == secretKind && object.json.contains(u"sops") && !kustomization.decrypts
        && decrypt.compare(u"disabled", Qt::CaseInsensitive) != 0) {
        const QString message = u"%1 is SOPS encrypted, and Kustomization %2 has no spec.decryption."_s;
        return errorAt(message.arg(describe(object.id), kustomization.id.name), object.origin.start);
    }
    return std::nullopt;
}

/// Flux decrypts the inputs of generators, and patches, before kustomize sees them.
bool isNamedAfterCiphertext(const Manifest &object, const Kustomization &kustomization, const Inputs &inputs)
{
    static const QRegularExpression hashed(uR"(-[2456789bcdfghkmt]{10}\z)"_s);
    const auto isWrittenOut = [&object](const Definition &any) {
        return !any.isGenerated && any.id.name == object.id.name;
    };
    return (object.id.type == secretKind || object.id.type == configMapKind) && kustomization.decrypts
           && object.id.name.contains(hashed) && holdsCiphertext(object)
           && std::ranges::none_of(inputs.definitions, isWrittenOut);
}

class PostBuild
{
public:
    PostBuild(const Kustomization &kustomization, const Inputs &inputs, const BuildOptions &options,
              Variables variables, TextMap realValues)
        : m_kustomization(kustomization)
        , m_inputs(inputs)
        , m_options(options)
        , m_variables(std::move(variables))
        , m_values(m_variables.values())
        , m_realValues(std::move(realValues))
        , m_locations(inputs)
    {
        m_output.warnings = m_variables.warnings;
    }

    Output run(const QList<BuiltObject> &built)
    {
        for (const BuiltObject &object : built) {
            if (const Result<void> added = add(object); !added) {
                m_output.failure = added.error();
                break;
            }
        }
        settleLacking();
        m_output.variables = m_variables.byName.values();
        std::ranges::stable_sort(m_output.variables, {}, &Variable::use);
        if (m_output.failure) {
            m_output.objects.clear();
            m_output.children.clear();
        }
        return m_output;
    }

private:
    Result<void> add(const BuiltObject &built)
    {
        Result<Manifest> manifest = substituted(built);
        if (!manifest)
            return std::unexpected(manifest.error());
        const ObjectId &id = manifest->id;
        const Location &location = manifest->origin.start;
        if (id.type.group == u"kustomize.config.k8s.io")
            return {};
        if (manifest->json[u"apiVersion"].toString().isEmpty() || id.type.kind.isEmpty() || id.name.isEmpty())
            return failureAt(u"%1 lacks an apiVersion, a kind or a name."_s.arg(describe(built.manifest.id)), location);
        if (m_seen.contains(id))
            return failureAt(u"Two objects become %1 once their variables are substituted."_s.arg(describe(id)),
                             location);
        m_seen.insert(id);
        if (const std::optional<Error> refusal = refusalOf(*manifest, m_kustomization))
            return std::unexpected(*refusal);

        const ObjectId &owner = m_kustomization.id;
        addToMetadata(manifest->json, labelsKey,
                      {{keyPrefix + u"name"_s, owner.name}, {keyPrefix + u"namespace"_s, owner.namespaceName}});
        addToMetadata(manifest->json, labelsKey, m_kustomization.commonLabels);
        addToMetadata(manifest->json, annotationsKey, m_kustomization.commonAnnotations);
        RenderedObject object = wiped(*manifest, m_options.showsSecrets);
        object.secretFields = built.decryptedFields;
        object.hasPlaceholder = object.hasPlaceholder || m_usedPlaceholder || isPlaceholder(built.text);
        object.hasWrongName = isNamedAfterCiphertext(*manifest, m_kustomization, m_inputs);
        if (built.text.contains(u"${") && substitutesIn(built.manifest))
            object.variableFields = variableFieldsOf(built.manifest);
        if (id.type == helmReleaseKind && m_usedPlaceholder && m_realValues != m_values)
            object.realValues = realValuesOf(built);
        m_output.objects.append(object);
        if (id.type == kustomizationKind)
            m_output.children.append(std::make_shared<Kustomization>(object));
        return {};
    }

    [[nodiscard]] QJsonObject realValuesOf(const BuiltObject &release) const
    {
        const QString text = expand(release.text, m_realValues, Strictness::None).value_or(Expansion()).text;
        const QJsonObject object = fileHolding(text.toUtf8(), {})->manifests().value(0).json;
        return object[u"spec"][u"values"].toObject();
    }

    static QMultiHash<QString, FieldPath> variableFieldsOf(const Manifest &unsubstituted)
    {
        QMultiHash<QString, FieldPath> fields;
        forEachScalar(unsubstituted.json, [&fields](const FieldPath &path, const QJsonValue &scalar) {
            const QString text = scalar.toString();
            for (const QString &name : text.contains(u"${") ? variablesNamedIn(text) : QStringList())
                fields.insert(name, path);
        });
        return fields;
    }

    static bool optsOut(const Manifest &manifest)
    {
        const QJsonValue metadata = manifest.json[u"metadata"];
        const QString key = keyPrefix + u"substitute"_s;
        return metadata[labelsKey][key] == "disabled"_L1 || metadata[annotationsKey][key] == "disabled"_L1;
    }

    [[nodiscard]] bool substitutesIn(const Manifest &manifest) const
    {
        const bool isForced = m_kustomization.alwaysSubstitutes && m_options.profile.isAtLeast29();
        return (isForced || !m_values.isEmpty() || !knowsAllSources()) && !optsOut(manifest);
    }

    /// Otherwise what seems to be unset may be in one that only a cluster has.
    [[nodiscard]] bool knowsAllSources() const
    {
        return m_variables.lacking.isEmpty() && m_variables.absentSecrets.isEmpty();
    }

    [[nodiscard]] Strictness strictness() const
    {
        const Profile &profile = m_options.profile;
        if (!knowsAllSources() || !profile.strict.value_or(profile.isAtLeast29()))
            return Strictness::None;
        return profile.isAtLeast29() ? Strictness::AllButDefaults : Strictness::Bare;
    }

    Result<Manifest> substituted(const BuiltObject &built)
    {
        const Manifest &before = built.manifest;
        m_usedPlaceholder = false;
        if (!built.text.contains(u'$'))
            return before;
        if (!substitutesIn(before)) {
            for (const QString &name : variablesNamedIn(built.text))
                noteUse(name, Variable::Use::NotSubstituted, before);
            noteUnsubstituted(before);
            return before;
        }

        const QString failed = u"post build failed for %1: "_s.arg(describe(before.id));
        const auto expansion = expand(built.text, m_values, strictness());
        if (!expansion) {
            // In a Secret, what looks like a variable may be part of a password.
            const Error &fault = expansion.error();
            const bool isSecret = before.id.type == secretKind;
            const QString cause =
                isSecret ? fault.message.section(u':', 0, 0) : u"%1, at %2"_s.arg(fault.message, fault.excerpt);
            return failureAt(failed + cause + u". Write $${ to keep a ${ as it is."_s,
                             m_inputs.find(fault.excerpt, before.origin.start), fault.kind);
        }
        for (const auto &[name, outcome] : expansion->uses.asKeyValueRange()) {
            constexpr std::array uses{Variable::Use::Substituted, Variable::Use::Defaulted, Variable::Use::Unset};
            noteUse(name, uses.at(std::to_underlying(outcome)), before);
        }

        const SourceFilePtr result = fileHolding(expansion->text.toUtf8(), {});
        if (const std::optional<Error> fault = result->parseFault()) {
            const QString line = built.text.section(u'\n', fault->location.line - 1, fault->location.line - 1);
            const QString name = (variablesNamedIn(line) + expansion->uses.keys()).value(0);
            const QString message = u"with the value of %1 it is no longer valid YAML (%2)."_s;
            return failureAt(failed + message.arg(name, fault->message), locate(name, before), fault->kind);
        }
        const Manifest after(result->documents()->value(0).value.toObject(), before.origin);
        noteTypeChanges(before.json, after.json, {}, before);
        return after;
    }

    Location locate(const QString &name, const Manifest &user) { return m_locations.of(name, user.origin.start); }

    void noteUse(const QString &name, Variable::Use use, const Manifest &user)
    {
        if (use == Variable::Use::NotSubstituted && user.id.type == secretKind && !m_kustomization.hasPostBuild)
            return;
        Variable &variable = m_variables.byName[name];
        variable.name = name;
        variable.users.append(user.id);
        m_usedPlaceholder =
            m_usedPlaceholder || (use == Variable::Use::Substituted && isPlaceholder(m_values.value(name)));
        if (!variable.value && variable.location.file.isEmpty())
            variable.location = locate(name, user);
        if (use == Variable::Use::Unset) {
            const Location location = locate(name, user);
            m_output.warnings.append(warningOfUnset(variable, user, location));
            variable.location = variable.value || variable.use == use ? variable.location : location;
        }
        variable.use = std::min(variable.use, use);
    }

    [[nodiscard]] Warning warningOfUnset(const Variable &variable, const Manifest &user, const Location &location) const
    {
        const QString message = u"${%1} is %2, so in %3 it expands to nothing."_s.arg(
            variable.name, variable.value ? u"empty"_s : u"not set"_s, describe(user.id));
        if (variable.value || m_variables.absentSecrets.isEmpty())
            return {message, location, location.before(variable.name)};
        const QString secrets = listed(m_variables.absentSecrets);
        const QString advice =
            u" If it is in Secret %1, which is not in the checkout, supply it with --var or in .pilothouse."_s;
        return {message + advice.arg(secrets), location, secrets + u' ' + variable.name};
    }

    /// A script has variables of its own, and so has a child, in the patches that it is given.
    void noteUnsubstituted(const Manifest &user)
    {
        if (m_kustomization.isImplied || optsOut(user) || user.id.type == kustomizationKind
            || user.id.type == secretKind || user.id.type == crdKind)
            return;
        static const QRegularExpression wholeValue(uR"(\A\$\{[A-Z][A-Z0-9_]*\}\z)"_s);
        const QString message =
            u"${%1} stays as it is written in %2, since Kustomization %3 has no postBuild variables."_s;
        forEachScalar(user.json, [&](const FieldPath &, const QJsonValue &scalar) {
            const QString text = scalar.toString();
            for (const QString &name : text.contains(u"${") ? variablesNamedIn(text) : QStringList()) {
                const Location location = locate(name, user);
                const Warning warning{message.arg(name, describe(user.id), m_kustomization.id.name), location,
                                      location.before(name)};
                if (text.contains(wholeValue))
                    m_output.warnings.append(warning);
                else
                    m_output.suspicions.append({Suspicion::Kind::Unsubstituted, name, warning});
            }
        });
    }

    [[nodiscard]] bool isQuotedAt(const Location &location, const QString &text) const
    {
        const auto file = std::ranges::find(m_inputs.files, location.file, &SourceFile::origin);
        const QString line = file == m_inputs.files.end()
                                 ? QString()
                                 : (*file)->text().section(u'\n', location.line - 1, location.line - 1);
        return line.contains(u'"' + text + u'"') || line.contains(u'\'' + text + u'\'');
    }

    /// Without quotes, a number is meant. With them it may be too, since a flow map needs them.
    void warnOfTypeChange(const QString &written, const QJsonValue &result, const QString &change, const Manifest &user)
    {
        const QString name = variablesNamedIn(written).value(0);
        const Location location = locate(name, user);
        const QString message =
            u"With ${%1}, %2, whatever its quotes. %3"_s.arg(name, change, adviceToKeepText(written));
        const Warning warning{message, location, location.before(written)};
        const QString meant = expand(written, m_values, Strictness::None).value_or(Expansion()).text;
        const bool isQuoted = isQuotedAt(location, written);
        const bool isOctal = meant.startsWith(u'0') && !meant.contains(u'.');
        const bool losesText = meant != scalarText(result)
                               && (isQuoted ? result.isDouble() || result.isBool() : result.isDouble() && !isOctal);
        if (losesText)
            m_output.warnings.append(warning);
        else if (isQuoted && user.id.type != helmReleaseKind)
            m_output.suspicions.append({Suspicion::Kind::ChangedType, user.id.text(), warning});
    }

    void noteTypeChanges(const QJsonValue &before, const QJsonValue &after, const QString &field, const Manifest &user)
    {
        if (before == after || after.isUndefined())
            return;
        for (const QString &key : before.toObject().keys())
            noteTypeChanges(before[key], after[key], field.isEmpty() ? key : field + u'.' + key, user);
        for (qsizetype i = 0; i < before.toArray().size(); ++i)
            noteTypeChanges(before[i], after[i], u"%1[%2]"_s.arg(field).arg(i), user);
        if (!before.isString() || after.isString())
            return;
        const QString change = u"%1 of %2 becomes %3"_s.arg(field, describe(user.id), typeName(after));
        const QString name = variablesNamedIn(before.toString()).value(0);
        if (!m_variables.byName.contains(name))
            return;
        Variable &variable = m_variables.byName[name];
        variable.typeChanges.append(change);
        if (variable.use != Variable::Use::Unset)
            warnOfTypeChange(before.toString(), after, change, user);
    }

    /// A ConfigMap that exists only in a cluster is forgiven once supplied variables leave nothing unset, but for
    /// what an absent Secret may have.
    void settleLacking()
    {
        const auto isUnset = [](const Variable &variable) { return variable.use == Variable::Use::Unset; };
        const bool isSupplied = !m_options.supplied.isEmpty() || !m_options.sharedVariables.isEmpty();
        const bool isCovered =
            isSupplied && (!m_variables.absentSecrets.isEmpty() || std::ranges::none_of(m_variables.byName, isUnset));
        for (const auto &[id, lack] : std::as_const(m_variables.lacking)) {
            if (!isCovered) {
                m_output.failure = lack;
                m_output.lackedConfigMap = id;
                m_output.warnings = m_variables.warnings;
                return;
            }
            const QString message = u"ConfigMap %1 is not in the checkout. The supplied variables stand in for it."_s;
            if (m_options.sharedVariables.isEmpty())
                m_output.warnings.append({message.arg(id.path()), lack.location, id.name});
        }
    }

    const Kustomization &m_kustomization;
    const Inputs &m_inputs;
    const BuildOptions &m_options;
    Variables m_variables;
    TextMap m_values;
    TextMap m_realValues; ///< Those of Secrets too, as far as they are known.
    VariableLocations m_locations;
    QSet<ObjectId> m_seen;
    bool m_usedPlaceholder = false; ///< In the object at hand.
    Output m_output;
};

} // namespace

Output postBuild(const QList<BuiltObject> &built, const Kustomization &kustomization,
                 const QList<Manifest> &variableSources, const Inputs &inputs, const BuildOptions &options)
{
    QList<Manifest> own;
    for (const BuiltObject &object : built)
        own.append(object.manifest);
    const Result<Variables> variables = Variables::of(kustomization, variableSources, own, options);
    BuildOptions revealing = options;
    revealing.showsSecrets = true;
    const TextMap realValues =
        Variables::of(kustomization, variableSources, own, revealing).value_or(Variables()).values();
    Output output = variables ? PostBuild(kustomization, inputs, options, *variables, realValues).run(built)
                              : Output{.failure = variables.error()};
    const TargetUse targets = TargetUse::of(inputs, own);
    output.suspicions += targets.unmatched;
    output.matchedTargets = targets.matched;

    output.plainSecrets = plainSecretsIn(inputs);
    for (const Manifest &object : std::as_const(own))
        output.plainSecrets += plainSecretsOf(object);
    output.copiedSecrets = secretsCopiedIn(inputs, own) + inputs.decryptedValues;
    for (const BuiltObject &object : built) {
        if (object.manifest.id.type != secretKind)
            output.copiedSecrets += scalarTextsAt(object.manifest.json, object.decryptedFields);
    }
    return output;
}

} // namespace Pilothouse::Flux
