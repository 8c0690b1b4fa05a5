#include "controllers/kustomizations/releases/releasebuilder.h"

#include "controllers/kustomizations/postbuild/disguise.h"
#include "controllers/kustomizations/programs/program.h"
#include "controllers/kustomizations/releases/helmerrors.h"
#include "controllers/kustomizations/releases/postrender.h"
#include "controllers/kustomizations/releases/randomfields.h"
#include "controllers/kustomizations/source/digest.h"
#include "core/objects/kinds.h"
#include "core/secrets/masking.h"

namespace Pilothouse::Flux {
namespace {

/// Helm puts an object that names no namespace into the release's. Its JSON stays as the chart wrote it.
ObjectId idInCluster(const Manifest &object, const HelmRelease &release)
{
    ObjectId id = object.id;
    if (isClusterWide(id.type))
        id.namespaceName.clear();
    else if (id.namespaceName.isEmpty())
        id.namespaceName = release.installation.targetNamespace;
    return id;
}

/// A word that the chart itself compares with, such as a mode, steers it.
bool isQuotedIn(const Chart &chart, const QString &text)
{
    const auto quotes = [quoted = u"\"%1\""_s.arg(text)](const SourceFilePtr &file) {
        return file->text().contains(quoted);
    };
    return std::ranges::any_of(chart.files, quotes);
}

class ReleaseBuild
{
public:
    ReleaseBuild(const std::shared_ptr<Builder> &builder, Helm &helm, const ReleaseJob &job, const StopToken &stop)
        : m_builder(builder)
        , m_options(builder->options())
        , m_helm(helm)
        , m_job(job)
        , m_release(*job.release)
        , m_stop(stop)
    {
    }

    Output run()
    {
        Output output = render();
        output.isMakeshift = output.isMakeshift || m_wasCutShort;
        return output;
    }

private:
    enum class Schema { Check, Skip };

    Output render()
    {
        const Result<Values> values = Values::of(m_release, m_job.inputs);
        if (!values)
            return {.failure = values.error()};
        Output output{.warnings = values->warnings};
        output.plainSecrets = values->secretTexts + Secrecy().hiddenIn(helmReleaseKind, values->merged);
        if (const std::optional<Error> &lack = m_job.chart->schemaLack; lack && m_release.checksValues) {
            output.hasUncheckedValues = true;
            output.warnings.append(
                {u"Its values are not checked against the chart's schema. "_s + lack->message, m_release.origin.start});
        }

        Schema schema = Schema::Check;
        Result<ChartObjects> objects = remembered(*values, schema);
        if (!objects && refusesOnlyPlaceholders(objects.error().message, *m_job.chart, *values)) {
            schema = Schema::Skip;
            objects = remembered(*values, schema);
        }
        if (!objects && m_release.withSecretVariables)
            return runWithSecretVariables();
        if (!objects) {
            output.failure = diagnose(objects.error(), *values);
            return output;
        }

        output.inputsDigest = keyOf(*values, schema);
        addObjects(output, *objects);
        const TargetUse targets = targetUseOf(m_release, objects->templated);
        output.suspicions = targets.unmatched;
        output.matchedTargets = targets.matched;
        if (hasSecretsToHide(*values))
            markWhatSecretsMake(output, *objects, *values);
        output.isFitForDisk = output.plainSecrets.isEmpty() && !m_options.showsSecrets && m_options.supplied.isEmpty();
        if (m_job.chart->mayBeRandom)
            output.findRandomFields = std::bind_front(findRandomFields, m_builder, m_job, objects->templated);
        return output;
    }

    static RandomFields findRandomFields(const std::shared_ptr<Builder> &builder, const ReleaseJob &job,
                                         const QList<Manifest> &first, const StopToken &stop)
    {
        Helm helm(job.chart, builder->options());
        ReleaseBuild build(builder, helm, job, stop);
        const auto render = [&build](const Values &values) { return build.rendered(values, Schema::Skip); };
        const ChartObjects second = Values::of(*job.release, job.inputs).and_then(render).value_or(ChartObjects());
        const QList<QJsonObject> twins = twinsOf(first, second.templated);
        RandomFields fields;
        for (qsizetype i = 0; i < first.size(); ++i)
            fields.insert(idInCluster(first[i], *job.release), randomFieldsOf(first[i], twins[i]));
        return fields;
    }

    /// A placeholder reads better than a mask, so the real values are used only where the chart cannot do with one.
    Output runWithSecretVariables()
    {
        ReleaseJob job = m_job;
        job.release = m_release.withSecretVariables;
        return ReleaseBuild(m_builder, m_helm, job, m_stop).run();
    }

    [[nodiscard]] bool hasSecretsToHide(const Values &values) const
    {
        return !values.secretTexts.isEmpty() && !m_options.showsSecrets;
    }

    [[nodiscard]] QStringList argumentsFor(const Values &values, Schema schema) const
    {
        QStringList arguments;
        if (schema == Schema::Skip)
            arguments << u"--skip-schema-validation"_s;
        for (const QString &assignment : values.integers)
            arguments << u"--set="_s + assignment;
        return arguments + helmArguments(m_release, *m_job.chart, m_job.apis, m_options);
    }

    [[nodiscard]] QByteArray keyOf(const Values &values, Schema schema) const
    {
        Digest digest;
        digest << identityOfProgram(m_options.helm) << m_job.chart->digest << argumentsFor(values, schema).join(u'\n');
        digest << compactJson(values.merged) << m_release.id.text()
               << static_cast<qint64>(m_options.profile.isAtLeast29());
        QJsonObject afterwards;
        for (const QString &key : {u"postRenderers"_s, u"postRenderStrategy"_s, u"commonMetadata"_s})
            afterwards[key] = m_release.spec[key];
        return (digest << identityOfProgram(m_options.kustomize) << compactJson(afterwards)).result();
    }

    /// An error of helm's has no location yet, and may quote a secret.
    Result<ChartObjects> rendered(const Values &values, Schema schema)
    {
        m_builder->noteChart();
        return m_helm.render(argumentsFor(values, schema), values.merged, m_stop)
            .and_then(
                [this](const ChartObjects &objects) { return postRendered(objects, m_release, m_options, m_stop); });
    }

    Result<ChartObjects> remembered(const Values &values, Schema schema)
    {
        const QByteArray key = keyOf(values, schema);
        if (const std::optional<QByteArray> known = m_builder->cache().find(key))
            return ChartObjects::fromBytes(*known);
        Result<ChartObjects> objects = rendered(values, schema);
        if (objects)
            m_builder->cache().store(key, objects->toBytes());
        else if (objects.error().kind != Error::Kind::Failed)
            m_wasCutShort = true;
        return objects;
    }

    Result<ChartObjects> renderedInDisguise(const Values::Disguise &disguise, Schema schema)
    {
        return Values::of(m_release, m_job.inputs, disguise).and_then([&](const Values &values) {
            return remembered(values, schema);
        });
    }

    Error diagnose(const Error &error, const Values &values)
    {
        if (!error.location.file.isEmpty())
            return error;
        if (error.kind != Error::Kind::Failed)
            return errorAt(error.message, m_release.origin.start, error.kind);
        std::optional<QString> saidInDisguise;
        if (hasSecretsToHide(values)) {
            const Result<ChartObjects> other = renderedInDisguise([](const QString &) { return true; }, Schema::Check);
            saidInDisguise = other ? QString() : other.error().message;
        }
        return diagnoseHelm({error.message, saidInDisguise}, m_release, *m_job.chart, values);
    }

    void markWhatSecretsMake(Output &output, const ChartObjects &objects, const Values &values)
    {
        Result<ChartObjects> others = renderedInDisguise([](const QString &) { return true; }, Schema::Skip);
        if (!others || others->templated.size() != objects.templated.size()) {
            output.copiedSecrets = values.secretTexts;
            others = renderedInDisguise([this](const QString &text) { return !isQuotedIn(*m_job.chart, text); },
                                        Schema::Skip);
        }
        if (!others) {
            output.warnings.append(
                {u"All values of its objects are masked, since it cannot be told which are made of a secret."_s,
                 m_release.origin.start});
        }
        const QList<QJsonObject> twins = twinsOf(objects.templated, others.value_or(ChartObjects()).templated);
        for (qsizetype i = 0; i < twins.size(); ++i)
            markSecrets(output.objects[objects.crds.size() + i], twins[i]);
    }

    void addObjects(Output &output, const ChartObjects &objects) const
    {
        for (const Manifest &made : objects.crds + objects.templated) {
            RenderedObject object = wiped(Manifest(made.json, {m_release.origin.start}), m_options.showsSecrets);
            object.id = idInCluster(made, m_release);
            object.isFromCrdFolder = output.objects.size() < objects.crds.size();
            output.plainSecrets += plainSecretsOf(made);
            output.objects.append(object);
            if (object.id.type == kustomizationKind)
                output.children.append(std::make_shared<Kustomization>(object.inItsNamespace()));
        }
    }

    const std::shared_ptr<Builder> &m_builder;
    const BuildOptions &m_options;
    Helm &m_helm;
    const ReleaseJob &m_job;
    const HelmRelease &m_release;
    const StopToken &m_stop;
    bool m_wasCutShort = false;
};

} // namespace

QByteArray ReleaseJob::key() const
{
    Digest digest;
    digest << release->fingerprint << chart->digest << apis.join(u',');
    for (const ValuesInput &input : inputs)
        digest << input.promisedBy << compactJson(input.object.value_or(RenderedObject()).json);
    return digest.result();
}

void renderReleases(const std::shared_ptr<Builder> &builder, const QList<ReleaseJob> &jobs,
                    const std::function<void(qsizetype, Output)> &deliver, const StopToken &stop)
{
    Helm helm(jobs.first().chart, builder->options());
    for (qsizetype index = 0; index < jobs.size() && !stop.stop_requested(); ++index)
        deliver(index, ReleaseBuild(builder, helm, jobs[index], stop).run());
}

} // namespace Pilothouse::Flux
