#include "controllers/kustomizations/postbuild/secretvariables.h"

#include "controllers/kustomizations/postbuild/expansion.h"
#include "core/base/memo.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"
#include "core/yaml/writer.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Empty for a kind that sets no variables.
FieldPath variablesFieldOf(const GroupKind &type)
{
    if (type == kustomizationKind)
        return {u"spec"_s, u"postBuild"_s, u"substitute"_s};
    return type == configMapKind ? FieldPath{u"data"_s} : FieldPath();
}

/// Saves reading images.
bool mayBeManifest(const QString &path)
{
    return path.endsWith(u".yaml") || path.endsWith(u".yml") || path.endsWith(u".json")
           || path.endsWith(u"Kustomization");
}

/// Saves parsing dashboards.
bool mayUseVariables(const QString &text)
{
    static const QRegularExpression manifestText(u"apiVersion|stringData|/data"_s);
    return text.contains(u"${") && text.contains(manifestText);
}

/// Those that stand where a value would be masked.
QStringList variablesMaskedIn(const Manifest &manifest)
{
    // A template for a password is not masked, so the variables are made to look like text.
    const QByteArray disguise = "\u2983";
    const QByteArray text = compactJson(manifest.json).replace("${", disguise);
    const QStringList hidden = Secrecy().hiddenIn(manifest.id.type, QJsonDocument::fromJson(text).object());
    return variablesNamedIn(hidden.join(u'\n').replace(QString::fromUtf8(disguise), u"${"_s));
}

} // namespace

void SecretVariables::readFrom(const SourceTree &tree)
{
    for (const SourceFilePtr &file : tree.files()) {
        if (!mayBeManifest(file->origin()))
            continue;
        const SecretVariables own = of(*file);
        m_secret += own.m_secret;
        m_public += own.m_public;
        m_madeOf += own.m_madeOf;
    }
    addWhatTheyAreMadeOf();
}

SecretVariables SecretVariables::of(const SourceFile &file)
{
    // Never freed, since a worker may still be at it during the exit.
    static auto &remembered = *new Memo<SecretVariables>(64);
    if (const std::optional<SecretVariables> known = remembered.find(file.digest()))
        return *known;
    SecretVariables own;
    if (mayUseVariables(file.text())) {
        for (const Yaml::Document &document : file.documents().value_or(QList<Yaml::Document>()))
            own.readFrom(document.value);
    }
    remembered.keep(file.digest(), own, 0);
    return own;
}

void SecretVariables::readFrom(const QJsonValue &document)
{
    const Manifest manifest(document.isArray() ? QJsonObject{{u"patch"_s, Yaml::write(document)}}
                                               : document.toObject());
    for (const QString &name : variablesMaskedIn(manifest))
        m_secret.insert(name);
    for (const QString &name : variablesNamedIn(manifest.id.path()))
        m_public.insert(name);
    if (const FieldPath field = variablesFieldOf(manifest.id.type); !field.isEmpty()) {
        for (const auto &[name, value] : textMapOf(fieldAt(manifest.json, field)).asKeyValueRange()) {
            for (const QString &ingredient : variablesNamedIn(value))
                m_madeOf.insert(name, ingredient);
        }
    }
}

void SecretVariables::readFrom(const Output &output)
{
    const qsizetype known = m_secret.size();
    for (const RenderedObject &object : output.objects) {
        if (object.id.type != secretKind)
            continue;
        for (const auto &[name, field] : object.variableFields.asKeyValueRange()) {
            if (field.first() == u"data" || field.first() == u"stringData")
                m_secret.insert(name);
        }
    }
    if (m_secret.size() > known)
        addWhatTheyAreMadeOf();
}

void SecretVariables::addWhatTheyAreMadeOf()
{
    for (QStringList agenda = m_secret.values(); !agenda.isEmpty();) {
        const QString name = agenda.takeLast();
        for (const QString &ingredient : contains(name) ? m_madeOf.values(name) : QStringList()) {
            if (!m_secret.contains(ingredient))
                agenda.append(*m_secret.insert(ingredient));
        }
    }
}

QList<FieldPath> SecretVariables::definedIn(const Manifest &object) const
{
    const FieldPath field = variablesFieldOf(object.id.type);
    QList<FieldPath> fields;
    for (const QString &name : field.isEmpty() ? QStringList() : fieldAt(object.json, field).toObject().keys()) {
        if (contains(name))
            fields.append(field + FieldPath{name});
    }
    return fields;
}

} // namespace Pilothouse::Flux
