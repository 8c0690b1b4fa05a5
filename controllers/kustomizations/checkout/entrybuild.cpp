#include "controllers/kustomizations/checkout/entrybuild.h"

#include "controllers/kustomizations/kustomize/generator.h"
#include "controllers/kustomizations/source/digest.h"
#include "core/yaml/writer.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Kustomize reads YAML 1.2, and we read 1.1, as Kubernetes does. This errs towards finding a difference.
bool mayBeReadDifferently(const SourceFile &file)
{
    static const QRegularExpression doubtful(
        uR"((?:^|[\s\[{,])(?:yes|no|on|off|y|n|[-+]?\.inf|\.nan|[-+]?(?:0[\dbox]|\d+_|\d{4}-\d)[^\s,\]}]*|!\S*)[ \t]*(?:$|[,\]}#:]))"
        uR"(|[\s\[{,]!|(?:^|[\s{,])(?:[-+.]?\d[^\s:]*|true|false|null|~)[ \t]*:(?:\s|$)|<<|^%|^\.\.\.|^---[ \t]*[^\s#]|\bitems"?:|\bannotations"?:|\\N|\\[xu]0*85|[\t\x{85}])"_s,
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::MultilineOption);
    return file.faultForKustomize() || file.isUtf16() || file.text().remove(u'\r').contains(doubtful);
}

/// The objects of plain files, as kustomize would print them; no value unless that is certain. Kustomize takes time by
/// the square of their number, and every other build has to wait for this one.
std::optional<QList<BuiltObject>> objectsAsWritten(const Inputs &inputs)
{
    const auto isDoubtful = [](const SourceFilePtr &file) {
        return mayBeReadDifferently(*file) || file->text().contains(u"sops");
    };
    if (inputs.fault || inputs.buildFiles.size() > 1 || !inputs.buildFiles.first().isGenerated
        || std::ranges::any_of(inputs.resourceFiles, isDoubtful))
        return std::nullopt;
    QList<BuiltObject> objects;
    QSet<ObjectId> seen;
    for (const Definition &definition : inputs.definitions) {
        ObjectId id = definition.id;
        if (id.namespaceName == u"default")
            id.namespaceName.clear();
        const bool isWhole = definition.json[u"metadata"][u"name"].isString() && !id.name.isEmpty()
                             && !id.type.kind.isEmpty() && !id.type.kind.endsWith(u"List");
        if (!isWhole || seen.contains(id))
            return std::nullopt;
        seen.insert(id);
        objects.append({Yaml::write(definition.json), definition});
    }
    return objects;
}

QByteArray digestOfFiles(const Inputs &inputs)
{
    Digest digest;
    for (const auto &[path, file] : inputs.files.asKeyValueRange())
        digest << path << file->digest();
    return digest.result();
}

} // namespace

KustomizationPtr impliedKustomization(const QString &name, const QString &folder, const Location &place,
                                      const QSet<QString> &builtByOthers)
{
    // Its real spec is not in Git, so it must not fail for want of decryption.
    const QJsonObject spec{{u"path"_s, QString(u"./"_s + folder)},
                           {u"prune"_s, true},
                           {u"decryption"_s, QJsonObject{{u"provider"_s, u"sops"_s}}}};
    const QJsonObject json{{u"apiVersion"_s, QString(kustomizationKind.group + u"/v1"_s)},
                           {u"kind"_s, kustomizationKind.kind},
                           {u"metadata"_s, QJsonObject{{u"name"_s, name}}},
                           {u"spec"_s, spec}};
    const auto implied = std::make_shared<Kustomization>(Manifest(json, {place}));
    implied->isImplied = true;
    implied->builtByOthers = builtByOthers;
    return implied;
}

bool transforms(const Inputs &inputs)
{
    static const QStringList inert{u"apiVersion"_s, u"kind"_s, u"resources"_s, u"namespace"_s};
    return std::ranges::any_of(inputs.buildFiles, [](const BuildFile &file) {
        return std::ranges::any_of(file.fields.keys(), [](const QString &key) { return !inert.contains(key); });
    });
}

Output buildEntry(const Job &job, Builder &builder, const StopToken &stop)
{
    if (const Result<BuildFile> top = buildFileFor(*job.kustomization, *job.tree, builder.options().profile)) {
        const Inputs inputs = Inputs::of(*top, *job.tree, stop);
        if (const std::optional<QList<BuiltObject>> objects = objectsAsWritten(inputs)) {
            Output output = postBuild(*objects, *job.kustomization, {}, inputs, builder.options());
            output.warnings += top->droppedKeys;
            output.inputsDigest = digestOfFiles(inputs);
            return output;
        }
    }
    Output output{.failure = cancelled().error()};
    builder.render({job}, [&output](qsizetype, Output built) { output = std::move(built); }, stop);
    return output;
}

} // namespace Pilothouse::Flux
