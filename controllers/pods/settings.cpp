#include "controllers/pods/settings.h"

namespace Pilothouse::Consul {
namespace {

QString orDefault(const QString &name)
{
    return name.isEmpty() ? u"default"_s : name;
}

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

} // namespace Pilothouse::Consul
