#include "app/features/dockercfgfeature.h"

#include "controllers/dockercfg/dockercfgcontroller.h"
#include "core/settings/tuning.h"
#include "ui/pages/dockercfg/pullsecretspage.h"

namespace Pilothouse {
namespace {

using Dockercfg::DockercfgController;

const Tunable service{u"registry-service"_s,
                      u"NS/NAME"_s,
                      u"A registry's Service, beside OpenShift's two; repeatable"_s,
                      QString(),
                      [](const QString &text) { return Dockercfg::parseServiceName(text).has_value(); },
                      true,
                      u"Registry Services"_s};
const Tunable url{u"registry-url"_s,
                  u"HOST"_s,
                  u"Another name of a registry, as images have it; repeatable"_s,
                  QString(),
                  Dockercfg::isRegistryUrl,
                  true,
                  u"Registry URLs"_s};
const Tunable domain{u"cluster-domain"_s,
                     u"DOMAIN"_s,
                     u"The DNS suffix of Services; may be empty"_s,
                     Dockercfg::Settings().clusterDomain,
                     [](const QString &text) { return text.isEmpty() || isObjectName(text); },
                     false,
                     u"Cluster domain"_s};

Dockercfg::Settings dockercfgSettingsFrom(const TunableValues &values)
{
    Dockercfg::Settings settings{.urls = valuesOf(url, values), .clusterDomain = values.value(domain.name)};
    for (const QString &text : valuesOf(service, values))
        settings.services.append(Dockercfg::parseServiceName(text).value_or(ObjectId()));
    return settings;
}

Feature::Installed installDockercfg(Session &session, const TunableValues &values)
{
    auto owned =
        std::make_unique<DockercfgController>(session.cluster(), session.clock(), dockercfgSettingsFrom(values));
    DockercfgController &controller = *owned;
    const auto makePage = [&controller](const EmbeddedController &embedded, Repository & /*repository*/) {
        return std::make_unique<PullSecretsPage>(embedded, controller);
    };
    const auto reconfigure = [&controller](const TunableValues &latest) {
        controller.setSettings(dockercfgSettingsFrom(latest));
    };
    return {session.add(std::move(owned)), makePage, reconfigure};
}

} // namespace

Feature dockercfgFeature()
{
    return {DockercfgController::describe().name, {service, url, domain}, installDockercfg};
}

} // namespace Pilothouse
