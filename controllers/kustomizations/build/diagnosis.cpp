#include "controllers/kustomizations/build/diagnosis.h"

#include "controllers/kustomizations/build/secrets.h"
#include "core/base/text.h"
#include "core/runtime/masking.h"

#include <QRegularExpression>

#include <ranges>

namespace Pilothouse::Flux {
namespace {

std::optional<Problem> undecodable(const SourceFile &file)
{
    const auto because = [&file](const QString &cause, const Location &location) {
        return Problem{u"failed to decode Kubernetes YAML from %1: %2."_s.arg(baseName(file.origin()), cause),
                       location};
    };
    if (const std::optional<Problem> fault = file.faultForKustomize())
        return because(fault->message, fault->location);
    for (const Manifest &manifest : file.manifests()) {
        if (manifest.id.type.kind.isEmpty())
            return because(u"this is no Kubernetes object, as it has no kind"_s, manifest.origin.start);
        if (manifest.id.name.isEmpty())
            return because(u"the %1 has no metadata.name"_s.arg(manifest.id.type.kind), manifest.origin.start);
    }
    return std::nullopt;
}

QString causeIn(QString text, const Inputs &inputs)
{
    static const QRegularExpression wrapping(
        uR"(accumulation err='[^\n]*?(must resolve to a file|is a directory)': |accumulation err='|': must build at directory: .*|)"_s
        + uR"(accumulating (resources|components)( from '[^']*')?: |)"_s
        + uR"(recursed (accumulation of path|merging from path) '[^']*': |accumulateDirectory: )"_s);
    static const QRegularExpression dumpedConfig(uR"( with config: `[\s\S]*\n`)"_s);
    static const QRegularExpression dumpedObject(
        uR"((?i)(map\[|\{\\*"|\n\s*apiVersion:|\[(patch|path): |\[\d+ \d+ )[\s\S]*)"_s);
    text = text.section(u"Error: "_s, text.contains(u"Error: ") ? 1 : 0).remove(u"map[string]interface {}(nil): "_s);
    text.remove(dumpedConfig).replace(dumpedObject, u"…"_s);

    QStringList secrets = plainSecretsIn(inputs);
    std::ranges::sort(secrets, std::greater(), &QString::size);
    for (const QString &secret : std::as_const(secrets)) {
        // As whole words, or a value such as "1" would riddle the message.
        const QRegularExpression word(uR"((?<![^\W_])%1(?![^\W_]))"_s.arg(QRegularExpression::escape(secret)));
        if (text.contains(secret))
            text.replace(word, maskText);
    }
    return oneLine(withoutUrlCredentials(text).remove(wrapping), 700);
}

bool mentions(const QString &text, const ObjectId &id)
{
    return !id.name.isEmpty() && text.contains(id.type.kind) && text.contains(id.name + u'.');
}

std::optional<Location> patchBlamed(const QString &text, const Inputs &inputs)
{
    for (const Patch &patch : inputs.patches) {
        const bool isInline = patch.text->origin().isEmpty();

        for (const Yaml::Document &document : *patch.text->documents()) {
            const QJsonArray operations = document.value.toArray();
            const auto isNamed = [&text](const QJsonValue &operation) {
                return text.contains(operation[u"path"].toString(u"\n"_s));
            };
            const bool hasNoTarget = text.contains(u"no matches") && patch.target.isEmpty()
                                     && mentions(text, Manifest(document.value.toObject()).id);
            if (hasNoTarget || std::any_of(operations.begin(), operations.end(), isNamed))
                return isInline ? patch.location : Location{patch.text->origin(), document.line};
        }
    }
    return std::nullopt;
}

Location placeOf(const QString &text, const Inputs &inputs)
{
    if (const std::optional<Location> patch = patchBlamed(text, inputs))
        return *patch;
    if (text.contains(u"already registered") || text.contains(u"conflict")) {
        for (const Definition &definition : inputs.definitions | std::views::reverse) {
            if (mentions(text, definition.id))
                return definition.origin.start;
        }
    }

    // The innermost folder is named last.
    const auto lastMention = [&text](const BuildFile &file) { return text.lastIndexOf(u"/%1'"_s.arg(file.folder())); };
    const BuildFile &culprit = *std::ranges::max_element(inputs.buildFiles, {}, lastMention);
    static const QRegularExpression field(uR"re(unknown field \\?"([^"\\]+)|Kustomization\.(\w+))re"_s);
    const QRegularExpressionMatch match = field.match(text);
    if (match.hasMatch() && !culprit.origin.lines.contains(match.captured(match.lastCapturedIndex())))
        return inputs.find(match.captured(match.lastCapturedIndex()) + u':', culprit.origin.start);
    if (match.hasMatch())
        return culprit.locate(match.captured(match.lastCapturedIndex()));
    return culprit.origin.start;
}

} // namespace

Problem diagnose(const QString &standardError, const Inputs &inputs)
{
    for (const SourceFilePtr &file : inputs.resourceFiles) {
        if (const std::optional<Problem> fault = undecodable(*file))
            return *fault;
    }
    for (const Patch &patch : inputs.patches) {
        if (const std::optional<Problem> fault = patch.text->faultForKustomize()) {
            return {u"The patch is not valid YAML: %1."_s.arg(fault->message),
                    patch.text->origin().isEmpty() ? patch.location : fault->location};
        }
    }
    return {u"kustomize build failed: "_s + causeIn(standardError, inputs), placeOf(standardError, inputs)};
}

QStringList plainSecretsIn(const Inputs &inputs)
{
    QStringList secrets = inputs.generatedSecrets;
    secrets.removeIf([](const QString &value) { return value.isEmpty() || isEncrypted(value); });
    for (const Definition &definition : inputs.definitions)
        secrets += plainSecretsOf(definition);
    for (const Patch &patch : inputs.patches) {
        for (const Manifest &manifest : patch.text->manifests())
            secrets += plainSecretsOf(manifest);
    }
    return secrets;
}

} // namespace Pilothouse::Flux
