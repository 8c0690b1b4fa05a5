#include "app/features/seedsfeature.h"

#include "controllers/seeds/seedcontroller.h"
#include "ui/page/controllerpage.h"

#include <QRegularExpression>

namespace Pilothouse {
namespace {

/// KKP's installer refuses to upgrade past a recorded version that is not a semantic one.
bool isVersionOrEmpty(const QString &text)
{
    static const QRegularExpression version(uR"(\Av?\d+\.\d+\.\d+([-+][-+.0-9A-Za-z]+)?\z)"_s);
    return text.isEmpty() || version.match(text).hasMatch();
}

const Tunable kkpNamespace{u"kkp-namespace"_s, u"NAMESPACE"_s, u"The namespace of Kubermatic's Seeds"_s,
                           Seeds::Settings().kkpNamespace, isNamespaceName};
const Tunable kkpVersion{u"kkp-version"_s, u"VERSION"_s, u"The KKP version to record in Seeds, such as v2.30.0"_s,
                         QString(), isVersionOrEmpty};

Feature::Installed installSeeds(Session &session, const TunableValues &values)
{
    const Seeds::Settings settings{values.value(kkpNamespace.name), values.value(kkpVersion.name)};
    const auto makePage = [](const EmbeddedController &embedded, Repository & /*repository*/) {
        return std::make_unique<ControllerPage>(embedded);
    };
    return {session.add(std::make_unique<Seeds::SeedController>(session.cluster(), session.clock(), settings)),
            makePage};
}

} // namespace

Feature seedsFeature()
{
    return {Seeds::SeedController::describe().name,
            {kkpNamespace.labelled(u"KKP namespace"_s), kkpVersion.labelled(u"KKP version"_s)},
            installSeeds};
}

} // namespace Pilothouse
