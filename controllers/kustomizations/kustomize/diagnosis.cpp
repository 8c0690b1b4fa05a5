#include "controllers/kustomizations/kustomize/diagnosis.h"

#include "controllers/kustomizations/kustomize/errortext.h"
#include "controllers/kustomizations/specs/secrets.h"
#include "core/base/text.h"
#include "core/secrets/masking.h"

#include <QRegularExpression>

#include <ranges>

namespace Pilothouse::Flux {
namespace {

const QString failed = u"kustomize build failed: "_s;

std::optional<Error> undecodable(const SourceFile &file)
{
    const auto because = [&file](const QString &cause, const Location &location) {
        return errorAt(u"failed to decode Kubernetes YAML from %1: %2."_s.arg(baseName(file.origin()), cause),
                       location);
    };
    if (const std::optional<Error> fault = file.faultForKustomize())
        return because(fault->message, fault->location);
    for (const Manifest &manifest : file.manifests()) {
        if (manifest.id.type.kind.isEmpty())
            return because(u"this is no Kubernetes object, as it has no kind"_s, manifest.origin.start);
        if (manifest.id.name.isEmpty())
            return because(u"the %1 has no metadata.name"_s.arg(manifest.id.type.kind), manifest.origin.start);
    }
    return std::nullopt;
}

/// The first line that \a pattern matches, in the objects and then in the patches. An inline one is blamed as a whole.
std::optional<Location> lineMatching(const QRegularExpression &pattern, const QString &name, const Inputs &inputs)
{
    QList<Patch> texts;
    for (const SourceFilePtr &file : inputs.resourceFiles)
        texts.append({file, {}, {}});
    texts += inputs.patches;
    std::ranges::stable_partition(texts, [&name](const Patch &any) {
        return std::ranges::any_of(any.text->manifests(), [&name](const Manifest &one) { return one.id.name == name; });
    });
    for (const Patch &patch : std::as_const(texts)) {
        const QString text = patch.text->text();
        const qsizetype at = text.indexOf(pattern);
        if (at < 0)
            continue;
        const int line = static_cast<int>(QStringView(text).first(at).count(u'\n')) + 1;
        return patch.text->origin().isEmpty() ? patch.location : Location{patch.text->origin(), line};
    }
    return std::nullopt;
}

/// YAML has keys and numbers that JSON lacks. Kustomize finds out at the very end, and prints the whole object.
std::optional<Error> unfitForJson(const QString &text, const Inputs &inputs)
{
    static const QRegularExpression subject(
        uR"re("kind":"(\w+)", "metadata":.*?"name":"([^"]*)"(?:, "namespace":"[^"]*")?\}[,}])re"_s);
    static const QRegularExpression oddMap(uR"(map\[interface \{\}\]interface \{\}\{)"_s);
    static const QRegularExpression oddKey(uR"("(?:[^"\\]|\\.)*+"(*SKIP)(*F)|(?<=\{|, )(-?[\d.]+|true|false):)"_s);
    const QRegularExpressionMatch object = subject.match(text);
    const QString where = object.hasMatch() ? u" in %1 %2"_s.arg(object.captured(1), object.captured(2)) : QString();
    const Location top = inputs.buildFiles.first().origin.start;

    if (text.contains(u"json: unsupported value: ")) {
        static const QRegularExpression infinite(uR"((?i)(?<=[ \[])[-+]?\.(inf|nan)\b)"_s);
        return errorAt(failed + u"a number%1 is infinite or not a number, which JSON cannot hold."_s.arg(where),
                       lineMatching(infinite, object.captured(2), inputs).value_or(top));
    }
    if (!text.contains(u"json: unsupported type: map[interface"))
        return std::nullopt;
    const QString key = oddKey.match(text, text.indexOf(oddMap)).captured(1);
    const QString written = key.isEmpty() ? uR"(\d[\w.:+-]*)"_s : QRegularExpression::escape(key);
    const QRegularExpression line(uR"((?im)(?:^[ -]*|[{,] *)\K%1 *:(?= |\r?$))"_s.arg(written));
    const QString message = u"the key %1%2 is not a string (json: unsupported type). Put it in quotes."_s;
    return errorAt(failed + message.arg(key, where).simplified(),
                   lineMatching(line, object.captured(2), inputs).value_or(top));
}

/// Kustomize quotes the line of an env file that it cannot read, and names neither its number nor the file's folder.
std::optional<Error> unreadableEnvFile(const QString &text, const Inputs &inputs)
{
    static const QRegularExpression listing(uR"(env source files: \[(.*?)\]: line \[[\d ]*\] has invalid utf8)"_s);
    const QString names = listing.match(text).captured(1);
    for (const auto &[path, file] : inputs.files.asKeyValueRange()) {
        if (!names.contains(baseName(path)))
            continue;
        const QByteArrayList lines = file->bytes().value_or(QByteArray()).split('\n');
        const auto garbled = std::ranges::find_if_not(lines, &QByteArray::isValidUtf8);
        if (garbled == lines.end())
            continue;
        const QString cause = file->isUtf16() ? u"is saved as UTF-16"_s : u"has invalid UTF-8 bytes"_s;
        return errorAt(failed + u"%1 %2, which kustomize cannot read. Save it as UTF-8."_s.arg(baseName(path), cause),
                       {file->origin(), static_cast<int>(garbled - lines.begin()) + 1});
    }
    return std::nullopt;
}

QString causeIn(const QString &standardError, const Inputs &inputs)
{
    Secrecy secrecy;
    secrecy.values.add(plainSecretsIn(inputs));
    for (const Definition &definition : inputs.definitions)
        secrecy.values.add(Secrecy().hiddenIn(definition.id.type, definition.json));
    return oneLine(secrecy.forDisplay(withoutQuotedInput(standardError)), 700);
}

bool mentions(const QString &text, const ObjectId &id)
{
    const bool isNamed = text.contains(id.name + u'.') || text.contains(u"Name:\"%1\""_s.arg(id.name));
    return !id.name.isEmpty() && text.contains(id.type.kind) && isNamed;
}

std::optional<Location> patchBlamed(const QString &text, const Inputs &inputs)
{
    for (const Patch &patch : inputs.patches) {
        const bool isInline = patch.text->origin().isEmpty();
        const bool isUnparsed = text.contains(u"unable to parse SM or JSON patch")
                                && (isInline ? text.contains(patch.text->text().trimmed().section(u'\n', 0, 0))
                                             : text.contains(baseName(patch.text->origin())));
        for (const Yaml::Document &document : *patch.text->documents()) {
            const QJsonArray operations = document.value.toArray();
            const auto isNamed = [&text](const QJsonValue &operation) {
                return text.contains(operation[u"path"].toString(u"\n"_s));
            };
            const ObjectId id = Manifest(document.value.toObject()).id;
            const bool hasNoTarget = text.contains(u"no matches") && patch.target.isEmpty() && mentions(text, id);
            const bool isNoPatch = isUnparsed && (id.type.kind.isEmpty() || id.name.isEmpty());
            if (hasNoTarget || isNoPatch || std::any_of(operations.begin(), operations.end(), isNamed))
                return isInline ? patch.location : Location{patch.text->origin(), document.line};
        }
    }
    return std::nullopt;
}

Location placeOf(const QString &text, const Inputs &inputs)
{
    if (const std::optional<Location> patch = patchBlamed(text, inputs))
        return *patch;
    static const QRegularExpression aboutAnObject(u"already registered|conflict|of object |cannot merge or replace"_s);
    if (text.contains(aboutAnObject)) {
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
    static const QRegularExpression aboutReplacements(u"replacement (source|target)|options\\.index"_s);
    return text.contains(aboutReplacements) ? culprit.locate(u"replacements"_s) : culprit.origin.start;
}

} // namespace

Error diagnose(const QString &standardError, const Inputs &inputs)
{
    for (const SourceFilePtr &file : inputs.resourceFiles) {
        if (const std::optional<Error> fault = undecodable(*file))
            return *fault;
    }
    for (const Patch &patch : inputs.patches) {
        if (const std::optional<Error> fault = patch.text->faultForKustomize()) {
            return errorAt(u"The patch is not valid YAML: %1."_s.arg(fault->message),
                           patch.text->origin().isEmpty() ? patch.location : fault->location);
        }
    }
    for (const auto recognise : {unfitForJson, unreadableEnvFile}) {
        if (const std::optional<Error> fault = recognise(standardError, inputs))
            return *fault;
    }
    return errorAt(failed + causeIn(standardError, inputs), placeOf(standardError, inputs));
}

QStringList plainSecretsIn(const Inputs &inputs)
{
    QStringList secrets = inputs.generatedSecrets;
    for (const Definition &definition : inputs.definitions)
        secrets += plainSecretsOf(definition);
    for (const Patch &patch : inputs.patches) {
        if (!patch.text->parseFault())
            secrets += plainSecretsOfPatch(patch.text->text(), patch.target);
    }
    secrets.removeIf([](const QString &value) { return value.isEmpty() || isEncrypted(value); });
    return secrets;
}

} // namespace Pilothouse::Flux
