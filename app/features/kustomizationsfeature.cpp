#include "app/features/kustomizationsfeature.h"

#include "controllers/kustomizations/kustomizationcontroller.h"

#include "controllers/kustomizations/fetch/address.h"
#include "controllers/kustomizations/programs/program.h"
#include "core/settings/settings.h"
#include "core/settings/tuning.h"
#include "ui/pages/kustomizations/kustomizationspage.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

const Tunable fluxVersion{u"flux-version"_s, u"VERSION"_s, u"Render as this Flux would, such as 2.9"_s, QString(),
                          [](const QString &text) { return text.isEmpty() || Flux::isFluxVersion(text); }};
bool isStatedFluxOrEmpty(const QString &text)
{
    return text.isEmpty() || Flux::FluxFlags::stated(text, {}).has_value();
}

const Tunable assumeFlux{u"assume-flux"_s, u"VERSION+FLAGS"_s,
                         u"--local: Flux's version and kustomize-controller's flags, if they cannot be read"_s,
                         QString(), isStatedFluxOrEmpty};
const Tunable substitution{
    u"substitution"_s, u"MODE"_s, u"strict or lenient, if not that Flux's default"_s, QString(),
    [](const QString &text) { return text.isEmpty() || text == u"strict" || text == u"lenient"; }};
const Tunable buildTimeout{u"build-timeout"_s, u"DURATION"_s,
                           u"Stop a kustomize or helm that takes longer; at most 5m"_s, u"30s"_s,
                           [](const QString &text) { return parseTimeout(text).has_value(); }};
const Tunable artifactLimit{u"artifact-limit"_s, u"MEBIBYTES"_s,
                            u"The most that a source, chart or artifact may take"_s,
                            QString::number(Flux::Planner::Options().maxArtifactMebibytes),
                            [](const QString &text) { return text.toUShort() > 0; }};
const Tunable mirror{.name = u"mirror"_s,
                     .valueName = u"FROM=TO"_s,
                     .help = u"Fetch addresses that start with FROM from TO; repeatable"_s,
                     .fallback = {},
                     .accepts = [](const QString &text) { return Flux::parseMirrors({text}).has_value(); },
                     .isRepeatable = true,
                     .isAddress = true};

const Tunable kubeVersion{u"kube-version"_s, u"VERSION"_s, u"The Kubernetes that charts are told of, such as 1.33"_s,
                          QString(), [](const QString &text) { return text.isEmpty() || Flux::isKubeVersion(text); }};

const Tunable apiVersions{
    u"api-versions"_s, u"GROUP/VERSION"_s,   u"An API that charts are told of, beyond the repository's; repeatable"_s,
    QString(),         Flux::areApiVersions, true};

const Tunable editor{u"editor"_s, u"COMMAND"_s, u"Opens files from the window, in place of VISUAL or EDITOR"_s,
                     QString(), [](const QString & /*text*/) { return true; }};

Feature::Installed installKustomizations(Session &session, const TunableValues &values)
{
    Reconciler &reconciler = Flux::KustomizationController::addTo(session);
    const auto makePage = [values](const EmbeddedController &embedded, Repository &repository) {
        return std::make_unique<KustomizationsPage>(embedded, addLocalApplier(embedded.session, values), repository);
    };
    return {reconciler, makePage};
}

} // namespace

Feature kustomizationsFeature()
{
    return {Flux::KustomizationController::describe().name,
            {fluxVersion.labelled(u"Flux version"_s), assumeFlux.labelled(u"Flux, if unreadable"_s),
             substitution.labelled(u"Substitution"_s), buildTimeout.labelled(u"Build timeout"_s),
             artifactLimit.labelled(u"Artifact limit, MiB"_s), mirror, kubeVersion, apiVersions, editor},
            installKustomizations,
            Flux::KustomizationController::describe().groups};
}

Flux::BuildOptions tunedBuildOptions(const TunableValues &values)
{
    Flux::BuildOptions options{Flux::findProgram(u"kustomize"_s), Flux::findProgram(u"helm"_s),
                               Flux::findProgram(u"sops"_s)};
    options.fetching.cacheFolder = sourceCacheFolder();
    options.fetching.mirrors = Flux::parseMirrors(valuesOf(mirror, values)).value_or(Flux::TextMap());
    options.fetching.maxMebibytes = values.value(artifactLimit.name, artifactLimit.fallback).toInt();
    options.kubeVersion = values.value(kubeVersion.name);
    options.apiVersions = valuesOf(apiVersions, values);
    options.timeout = parseTimeout(values.value(buildTimeout.name)).value_or(options.timeout);
    options.profile.isStated = !values.value(fluxVersion.name).isEmpty();
    if (options.profile.isStated)
        options.profile.version = QVersionNumber::fromString(values.value(fluxVersion.name));
    if (const QString mode = values.value(substitution.name); !mode.isEmpty())
        options.profile.strict = mode == u"strict";
    return options;
}

Flux::LocalApplier addLocalApplier(Session &session, const TunableValues &values)
{
    const Flux::Planner::Options options{tunedBuildOptions(values), values.value(artifactLimit.name).toInt(),
                                         values.value(assumeFlux.name)};
    return Flux::LocalApplier::addTo(session, options);
}

std::optional<Duration> parseTimeout(const QString &text)
{
    static const QRegularExpression form(uR"(\A(?:(\d{1,3})m)?(?:(\d{1,4})s?)?\z)"_s);
    const QRegularExpressionMatch match = form.match(text);
    const Duration duration = (match.captured(1).toInt() * 1min) + (match.captured(2).toInt() * 1s);
    return duration == 0s || duration > 5min ? std::nullopt : std::optional(duration);
}

} // namespace Pilothouse
