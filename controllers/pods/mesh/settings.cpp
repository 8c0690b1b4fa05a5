#include "controllers/pods/mesh/settings.h"

#include <array>

namespace Pilothouse::Consul {
namespace {

QString orDefault(const QString &name)
{
    return name.isEmpty() ? u"default"_s : name;
}

struct Member
{
    Setting setting;
    QStringView name;
    void (*copy)(const Settings &from, Settings &to);
};

template<auto member>
void copyOf(const Settings &from, Settings &to)
{
    to.*member = from.*member;
}

constexpr std::array<Member, 14> members{{
    {Setting::Allow, u"allow", copyOf<&Settings::allowedNamespaces>},
    {Setting::Deny, u"deny", copyOf<&Settings::deniedNamespaces>},
    {Setting::Partition, u"partition", copyOf<&Settings::partition>},
    {Setting::Namespaces, u"namespaces", copyOf<&Settings::hasNamespaces>},
    {Setting::Destination, u"destination", copyOf<&Settings::destinationNamespace>},
    {Setting::Mirroring, u"mirroring", copyOf<&Settings::mirrorsNamespaces>},
    {Setting::MirroringPrefix, u"mirroring-prefix", copyOf<&Settings::mirroringPrefix>},
    {Setting::Transparent, u"transparent-proxy", copyOf<&Settings::isTransparent>},
    {Setting::Probes, u"overwrite-probes", copyOf<&Settings::overwritesProbes>},
    {Setting::Metrics, u"metrics", copyOf<&Settings::hasMetrics>},
    {Setting::ScrapePort, u"scrape-port", copyOf<&Settings::scrapePort>},
    {Setting::Collector, u"telemetry-collector", copyOf<&Settings::hasTelemetryCollector>},
    {Setting::AuthMethod, u"auth-method", copyOf<&Settings::authMethod>},
    {Setting::DualStack, u"dual-stack", copyOf<&Settings::isDualStack>},
}};

} // namespace

QString Settings::objectionTo(const QString &namespaceName) const
{
    if (namespaceName == u"kube-system" || namespaceName == u"kube-public" || namespaceName == u"local-path-storage")
        return u"Pods in %1 are never in the mesh."_s.arg(namespaceName);
    if (deniedNamespaces.contains(u"*") || deniedNamespaces.contains(namespaceName))
        return u"The namespace %1 is on the deny list."_s.arg(namespaceName);
    if (!allowedNamespaces.contains(u"*") && !allowedNamespaces.contains(namespaceName))
        return u"The namespace %1 is not on the allow list."_s.arg(namespaceName);
    return {};
}

QString Settings::consulNamespaceFor(const QString &namespaceName) const
{
    if (!hasNamespaces)
        return orDefault({});
    return mirrorsNamespaces ? mirroringPrefix + namespaceName : orDefault(destinationNamespace);
}

QString Settings::consulPartition() const
{
    return orDefault(partition);
}

Settings Settings::completedBy(const Settings &injector) const
{
    Settings completed = *this;
    for (const Member &member : members) {
        if (origins.value(member.setting) == Origin::Default) {
            member.copy(injector, completed);
            completed.origins.insert(member.setting, Origin::Injector);
        }
    }
    return completed;
}

QList<Setting> Settings::defaulted() const
{
    QList<Setting> settings;
    for (const Member &member : members) {
        if (origins.value(member.setting) == Origin::Default)
            settings.append(member.setting);
    }
    return settings;
}

QString Settings::sourceOf(Setting setting) const
{
    const bool isInjectors = origins.value(setting) == Origin::Injector;
    return (isInjectors ? u"consul-k8s's setting for "_s : u"the setting consul-"_s) + nameOf(setting);
}

QString nameOf(Setting setting)
{
    return std::ranges::find(members, setting, &Member::setting)->name.toString();
}

} // namespace Pilothouse::Consul
