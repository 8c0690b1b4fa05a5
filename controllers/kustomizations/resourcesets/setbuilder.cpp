#include "controllers/kustomizations/resourcesets/setbuilder.h"

#include "controllers/kustomizations/postbuild/disguise.h"
#include "controllers/kustomizations/resourcesets/setdialect.h"
#include "controllers/kustomizations/resourcesets/setinputs.h"
#include "controllers/kustomizations/source/digest.h"
#include "controllers/kustomizations/source/sourcefile.h"
#include "core/secrets/masking.h"
#include "core/yaml/writer.h"

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype maxSetMebibytes = 32;

/// An item of resources, or a resourcesTemplate.
struct SetTemplate
{
    QByteArray text;
    Origin origin;
    bool keepsItsLines = false;
    int step = 0;
};

QList<SetTemplate> templatesOf(const Manifest &set)
{
    QList<SetTemplate> templates;
    const auto addFrom = [&](const QJsonValue &holder, const QString &field, int step) {
        const Origin origin = set.origin.below(field);
        for (int index = 0; const QJsonValue resource : holder[u"resources"].toArray())
            templates.append({Yaml::write(resource, Yaml::Quoting::AsGo).toUtf8(),
                              origin.below(u"resources[%1]"_s.arg(index++)), false, step});
        if (const QString text = holder[u"resourcesTemplate"].toString(); !text.isEmpty())
            templates.append({text.toUtf8(), {origin.of(u"resourcesTemplate"_s)}, true, step});
    };
    const QJsonValue spec = set.json[u"spec"];
    addFrom(spec, u"spec"_s, -1);
    for (int step = 0; step < spec[u"steps"].toArray().size(); ++step)
        addFrom(spec[u"steps"][step], u"spec.steps[%1]"_s.arg(step), step);
    return templates;
}

/// The engine's errors start with "line L, column C: ".
Error locatedIn(const SetTemplate &source, const Error &error)
{
    const int line = error.message.section(u',', 0, 0).section(u' ', 1).toInt();
    Location place = source.origin.start;
    if (source.keepsItsLines) {
        place.line += line;
    } else {
        const Yaml::Document written = Yaml::readWithAllLines(source.text).value_or(QList<Yaml::Document>()).value(0);
        QStringList fields = written.lines.keys(line);
        fields.sort();
        place = source.origin.of(fields.value(fields.size() - 1));
    }
    return errorAt(u"Its template fails: %1."_s.arg(error.message.section(u": "_s, 1)), place);
}

class SetExpansion
{
public:
    SetExpansion(const RenderedObject &set, bool showsSecrets)
        : m_set(set)
        , m_showsSecrets(showsSecrets)
    {
    }

    Result<> add(const SetTemplate &source, const QJsonObject &input)
    {
        const Result<QByteArray> text = GoTemplate::run(source.text, {}, dialectOfSets(input));
        if (!text)
            return failure(locatedIn(source, text.error()));
        m_size += text->size();
        if (m_size > maxSetMebibytes << 20)
            return failureAt(u"It expands to more than %1 MiB."_s.arg(maxSetMebibytes), m_set.origin.start);
        const SourceFilePtr file = fileHolding(*text, {});
        if (const std::optional<Error> fault = file->parseFault())
            return failureAt(u"With its inputs, it is not valid YAML: %1."_s.arg(fault->message), source.origin.start);
        for (const Manifest &object : file->manifests()) {
            if (const Result<> added = addObject(Manifest(object.json, source.origin), source.step); !added)
                return added;
        }
        return {};
    }

    Output output;

private:
    Result<> addObject(Manifest object, int step)
    {
        const QString &group = resourceSetKind.group;
        if (object.id.type.kind.isEmpty() || object.id.name.isEmpty())
            return failureAt(u"It makes an object that lacks a kind or a name."_s, object.origin.start);
        if (object.json.value(u"metadata")[u"annotations"][QString(group + u"/reconcile"_s)] == "disabled"_L1)
            return {};
        if (m_stepOf.value(object.id, step) != step)
            return failureAt(u"An earlier step makes %1 too."_s.arg(object.id.text()), object.origin.start);
        if (m_stepOf.contains(object.id))
            return {};
        m_stepOf.insert(object.id, step);
        addCommonMetadata(object.json, m_set.json[u"spec"]);
        addToMetadata(object.json, u"labels"_s,
                      {{u"resourceset.%1/name"_s.arg(group), m_set.id.name},
                       {u"resourceset.%1/namespace"_s.arg(group), m_set.id.namespaceName}});
        output.plainSecrets += plainSecretsOf(object);
        output.objects.append(wiped(object, m_showsSecrets));
        if (object.id.type == kustomizationKind)
            output.children.append(std::make_shared<Kustomization>(object));
        return {};
    }

    const RenderedObject &m_set;
    bool m_showsSecrets;
    QHash<ObjectId, int> m_stepOf;
    qsizetype m_size = 0;
};

Output expandPlainly(const SetJob &job, bool showsSecrets, const StopToken &stop)
{
    const Result<SetInputs> inputs = SetInputs::of(job.set, job.providers);
    if (!inputs)
        return {.failure = inputs.error()};
    const QList<SetTemplate> templates = templatesOf(job.set);
    if (!templates.isEmpty() && templates.first().step < 0 && templates.last().step >= 0)
        return {.failure = errorAt(u"steps cannot stand beside resources or resourcesTemplate."_s,
                                   job.set.origin.of(u"spec.steps"_s))};

    SetExpansion expansion(job.set, showsSecrets);
    for (const SetTemplate &source : templates) {
        for (const QJsonObject &input : inputs->all) {
            if (const Result<> added = stop.stop_requested() ? cancelled() : expansion.add(source, input); !added)
                return {.failure = added.error()};
        }
    }
    expansion.output.warnings = inputs->warnings;
    for (const QJsonObject &input : inputs->all)
        expansion.output.plainSecrets += Secrecy().hiddenIn(resourceSetKind, input);
    return expansion.output;
}

QList<Manifest> manifestsOf(const Output &output)
{
    QList<Manifest> manifests;
    for (const RenderedObject &object : output.objects)
        manifests.emplaceBack(object.unmasked);
    return manifests;
}

} // namespace

QByteArray SetJob::key() const
{
    Digest digest;
    digest << compactJson(set.json);
    for (const Manifest &provider : providers)
        digest << compactJson(provider.json);
    return digest.result();
}

Output expandSet(const SetJob &job, bool showsSecrets, const StopToken &stop)
{
    Output output = expandPlainly(job, showsSecrets, stop);
    if (output.failure || showsSecrets || job.set.secretFields.isEmpty())
        return output;

    // A template that is itself secret cannot be disguised, but its text can be found.
    SecretValues texts;
    texts.add(scalarTextsAt(job.set.json, job.set.secretFields));
    const auto disguise = [&job](const FieldPath &path, const QJsonValue &scalar) {
        return path.value(1) == u"inputs" && job.set.secretFields.contains(path) ? disguised(scalar) : scalar;
    };
    SetJob other = job;
    other.set.json = withScalarsChanged(job.set.json, disguise).toObject();
    const QList<QJsonObject> twins = twinsOf(manifestsOf(output), manifestsOf(expandPlainly(other, false, stop)));
    for (qsizetype i = 0; RenderedObject & object : output.objects) {
        markSecrets(object, twins[i++]);
        object.secretFields += fieldsHolding(object.json, texts);
    }
    return output;
}

} // namespace Pilothouse::Flux
