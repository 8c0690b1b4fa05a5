#include "app/features.h"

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
const Tunable kkpNamespace{u"kkp-namespace"_s, u"NAMESPACE"_s, u"The namespace of Kubermatic's Seeds"_s,
                           Seeds::Settings().kkpNamespace, isNamespaceName};
const Tunable kkpVersion{u"kkp-version"_s, u"VERSION"_s, u"The KKP version to record in Seeds, such as v2.30.0"_s,
                         QString(), isVersionOrEmpty};

template<typename PageType>
std::unique_ptr<ControllerPage> pageOf(Session &session, Reconciler &reconciler)
{
    return std::make_unique<PageType>(session, reconciler);
}

std::unique_ptr<Controller> makeKustomizations(Session &session, const TunableValues & /*values*/)
{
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
        {Flux::KustomizationController::describe(), {}, makeKustomizations, pageOf<KustomizationsPage>},
        {Seeds::SeedController::describe(), {kkpNamespace, kkpVersion}, makeSeeds, pageOf<ControllerPage>},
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
    QList<Tunable> all{leaseNamespace};
    for (const Feature &feature : features())
        all += feature.tunables;
    return all;
}

std::unique_ptr<Session> makeSession(const ContextConfig &config, Journal &journal, const TunableValues &values)
{
    auto session = std::make_unique<Session>(config, journal, Session::Options{values.value(leaseNamespace.name)});
    for (const Feature &feature : features())
        session->add(feature.makeController(*session, values));
    return session;
}

} // namespace Pilothouse
