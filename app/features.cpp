#include "app/features.h"

#include "app/dockercfgfeature.h"
#include "app/kmsfeature.h"
#include "app/podsfeature.h"
#include "controllers/kustomizations/apply/applycontroller.h"
#include "controllers/kustomizations/build/kustomize.h"
#include "controllers/kustomizations/kustomizationcontroller.h"
#include "controllers/seeds/seedcontroller.h"
#include "ui/kustomizations/kustomizationspage.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

/// KKP's installer refuses to upgrade past a recorded version that is not a semantic one.
bool isVersionOrEmpty(const QString &text)
{
    static const QRegularExpression version(uR"(\Av?\d+\.\d+\.\d+([-+][-+.0-9A-Za-z]+)?\z)"_s);
    return text.isEmpty() || version.match(text).hasMatch();
}

const Tunable leaseNamespace{u"lease-namespace"_s, u"NAMESPACE"_s, u"Where automatic mode keeps its Leases"_s,
                             Session::Options().leaseNamespace, isNamespaceName};
const Tunable pluginPath{u"plugin-path"_s, u"FOLDERS"_s, u"Put before PATH, to find credential plugins"_s, QString(),
                         [](const QString & /*text*/) { return true; }};
const Tunable kkpNamespace{u"kkp-namespace"_s, u"NAMESPACE"_s, u"The namespace of Kubermatic's Seeds"_s,
                           Seeds::Settings().kkpNamespace, isNamespaceName};
const Tunable kkpVersion{u"kkp-version"_s, u"VERSION"_s, u"The KKP version to record in Seeds, such as v2.30.0"_s,
                         QString(), isVersionOrEmpty};

bool isFluxVersion(const QString &text)
{
    static const QRegularExpression version(uR"(\A2\.\d{1,2}(\.\d{1,2})?\z)"_s);
    return version.match(text).hasMatch();
}

const Tunable fluxVersion{u"flux-version"_s, u"VERSION"_s, u"Render as this Flux would, such as 2.9"_s,
                          Flux::Profile().version.toString(), isFluxVersion};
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
const Tunable buildTimeout{u"build-timeout"_s, u"DURATION"_s, u"Stop a kustomize that takes longer; at most 5m"_s,
                           u"30s"_s, [](const QString &text) { return parseTimeout(text).has_value(); }};
const Tunable artifactLimit{u"artifact-limit"_s, u"MEBIBYTES"_s, u"--local: the most that an artifact may unpack to"_s,
                            QString::number(Flux::Planner::Options().maxArtifactMebibytes),
                            [](const QString &text) { return text.toUShort() > 0; }};
const Tunable editor{u"editor"_s, u"COMMAND"_s, u"Opens files from the window, in place of VISUAL or EDITOR"_s,
                     QString(), [](const QString & /*text*/) { return true; }};

std::unique_ptr<ControllerPage> plainPage(Session &session, Reconciler &reconciler, Workspace & /*workspace*/)
{
    return std::make_unique<ControllerPage>(session, reconciler);
}

std::unique_ptr<ControllerPage> kustomizationsPage(Session &session, Reconciler &reconciler, Workspace &workspace)
{
    return std::make_unique<KustomizationsPage>(session, reconciler, workspace);
}

std::unique_ptr<Controller> makeKustomizations(Session &session, const TunableValues &values)
{
    const Flux::Planner::Options options{tunedBuildOptions(values), values.value(artifactLimit.name).toInt(),
                                         values.value(assumeFlux.name)};
    session.add(std::make_unique<Flux::ApplyController>(session.cluster(), session.gate(), options));
    return std::make_unique<Flux::KustomizationController>(session.cluster());
}

std::unique_ptr<Controller> makeSeeds(Session &session, const TunableValues &values)
{
    const Seeds::Settings settings{values.value(kkpNamespace.name), values.value(kkpVersion.name)};
    return std::make_unique<Seeds::SeedController>(session.cluster(), session.clock(), settings);
}

} // namespace

const QList<Feature> &features()
{
    static const QList<Feature> all{
        {Flux::KustomizationController::describe(),
         {fluxVersion.labelled(u"Flux version"_s), assumeFlux.labelled(u"Flux, if unreadable"_s),
          substitution.labelled(u"Substitution"_s), buildTimeout.labelled(u"Build timeout"_s),
          artifactLimit.labelled(u"Artifact limit, MiB"_s), editor},
         makeKustomizations,
         kustomizationsPage},
        kmsFeature(),
        {Seeds::SeedController::describe(),
         {kkpNamespace.labelled(u"KKP namespace"_s), kkpVersion.labelled(u"KKP version"_s)},
         makeSeeds,
         plainPage},
        dockercfgFeature(),
        podsFeature(),
    };
    return all;
}

QStringList controllerNames()
{
    QStringList names;
    for (const Feature &feature : features())
        names.append(feature.info.name);
    return names;
}

QList<Tunable> tunables()
{
    QList<Tunable> all{leaseNamespace, pluginPath};
    for (const Feature &feature : features())
        all += feature.tunables;
    return all;
}

QString tunedPluginPath(const TunableValues &values)
{
    return values.value(pluginPath.name);
}

std::optional<Duration> parseTimeout(const QString &text)
{
    static const QRegularExpression form(uR"(\A(?:(\d{1,3})m)?(?:(\d{1,4})s?)?\z)"_s);
    const QRegularExpressionMatch match = form.match(text);
    const Duration duration = (match.captured(1).toInt() * 1min) + (match.captured(2).toInt() * 1s);
    return duration == 0s || duration > 5min ? std::nullopt : std::optional(duration);
}

Flux::BuildOptions tunedBuildOptions(const TunableValues &values)
{
    Flux::BuildOptions options{Flux::findKustomize()};
    options.timeout = parseTimeout(values.value(buildTimeout.name)).value_or(options.timeout);
    options.profile.version = QVersionNumber::fromString(values.value(fluxVersion.name));
    if (const QString mode = values.value(substitution.name); !mode.isEmpty())
        options.profile.strict = mode == u"strict";
    return options;
}

std::unique_ptr<Session> makeSession(const ContextConfig &config, Journal &journal, const TunableValues &values)
{
    auto session = std::make_unique<Session>(config, journal, Session::Options{values.value(leaseNamespace.name)});
    for (const Feature &feature : features())
        session->add(feature.makeController(*session, values));
    return session;
}

} // namespace Pilothouse
