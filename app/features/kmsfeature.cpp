#include "app/features/kmsfeature.h"

#include "controllers/kmssecrets/kmscontroller.h"
#include "core/settings/tuning.h"
#include "ui/pages/kmssecrets/kmspage.h"

namespace Pilothouse {
namespace {

const Tunable allow{.name = u"kms-allow"_s,
                    .valueName = u"URL"_s,
                    .help = u"A KMS that may get credentials and send values here; repeatable"_s,
                    .fallback = {},
                    .accepts = [](const QString &text) { return Kms::normalisedHost(text).has_value(); },
                    .isRepeatable = true,
                    .reach = Tunable::Reach::Cluster};
const Tunable route{.name = u"kms-route"_s,
                    .valueName = u"FROM=TO"_s,
                    .help = u"Reach the KMS at HOST[:PORT] through another HOST:PORT; repeatable"_s,
                    .fallback = {},
                    .accepts = [](const QString &text) { return Kms::Route::parse(text).has_value(); },
                    .isRepeatable = true,
                    .reach = Tunable::Reach::Cluster};
const Tunable host{u"kms-host"_s, u"URL"_s, u"The KMS of a KMSSecret for which the cluster names none"_s, QString(),
                   [](const QString &text) { return text.isEmpty() || Kms::normalisedHost(text); }};
const Tunable targets{u"kms-targets"_s, u"PLACE"_s, u"Where a KMSSecret may write: own-namespace or anywhere"_s,
                      u"own-namespace"_s,
                      [](const QString &text) { return text == u"own-namespace" || text == u"anywhere"; }};
const Tunable mnemonics{
    u"kms-mnemonics"_s, u"NAMESPACE"_s, u"Where mnemonics are kept; empty for each KMSSecret's own"_s,
    Kms::Settings().mnemonicNamespace, [](const QString &text) { return text.isEmpty() || isNamespaceName(text); }};
const Tunable urlForm{u"kms-api"_s, u"FORM"_s, u"Whether the KMS's URLs name the project: org or orgless"_s, u"org"_s,
                      [](const QString &text) { return text == u"org" || text == u"orgless"; }};

QUrl hostIn(const QString &text)
{
    return Kms::normalisedHost(text).value_or(QUrl());
}

Kms::Route routeIn(const QString &text)
{
    return Kms::Route::parse(text).value_or(Kms::Route());
}

Kms::Settings kmsSettingsFrom(const TunableValues &values)
{
    Kms::Settings settings{.fallbackHost = values.value(host.name),
                           .mnemonicNamespace = values.value(mnemonics.name, mnemonics.fallback),
                           .allowsOtherNamespaces = values.value(targets.name) == u"anywhere",
                           .hasOrgInUrls = values.value(urlForm.name) != u"orgless"};
    for (const QString &text : valuesOf(allow, values))
        settings.allowedHosts.append(hostIn(text));
    for (const QString &text : unconfirmedValuesOf(allow, values))
        settings.unconfirmedHosts.append(hostIn(text));
    for (const QString &text : valuesOf(route, values))
        settings.routes.append(routeIn(text));
    for (const QString &text : unconfirmedValuesOf(route, values))
        settings.unconfirmedRoutes.append(routeIn(text));
    return settings;
}

Feature::Installed installKms(Session &session, const TunableValues &values)
{
    auto owned = std::make_unique<Kms::KmsController>(session.cluster(), session.clock(), kmsSettingsFrom(values));
    const auto makePage = [&controller = *owned](const EmbeddedController &embedded, Repository & /*repository*/) {
        return std::make_unique<KmsPage>(embedded, controller);
    };
    return {session.add(std::move(owned)), makePage};
}

} // namespace

Feature kmsFeature()
{
    return {Kms::KmsController::describe().name,
            {allow, route, host.labelled(u"Default KMS"_s), targets.labelled(u"Targets"_s),
             mnemonics.labelled(u"Mnemonics' namespace"_s), urlForm.labelled(u"API"_s)},
            installKms};
}

TunableValues confirmationsIn(const TunableValues &flags, const TunableValues &stored)
{
    TunableValues confirmations;
    const auto collect = [&](const Tunable &tunable, const auto &meaningOf) {
        for (const QString &text : valuesOf(tunable, flags)) {
            if (std::ranges::contains(unconfirmedValuesOf(tunable, stored), meaningOf(text), meaningOf)
                && !std::ranges::contains(valuesOf(tunable, stored), meaningOf(text), meaningOf))
                confirmations.insert(tunable.name, joinedValues(confirmations.value(tunable.name), text));
        }
    };
    collect(allow, hostIn);
    collect(route, [](const QString &text) { return routeIn(text).text(); });
    return confirmations;
}

} // namespace Pilothouse
