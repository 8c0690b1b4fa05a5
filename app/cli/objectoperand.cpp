#include "app/cli/objectoperand.h"

#include "core/kube/watch/cluster.h"

namespace Pilothouse {

std::optional<ObjectId> objectOperand(const QString &text, const Invocation &invocation)
{
    const QStringList parts = text.split(u'/');
    if (parts.size() < 2 || parts.size() > 3 || parts.contains(QString()))
        return std::nullopt;
    const GroupKind type{parts.first().section(u'.', 1), parts.first().section(u'.', 0, 0)};
    return ObjectId{type, parts.size() == 3 ? parts.at(1) : invocation.namespaceName, parts.last()};
}

Task<Result<ObjectId>> resolveObject(Cluster *cluster, ObjectId typed, StopToken stop)
{
    const QString name = typed.type.group.isEmpty() ? typed.type.kind : typed.type.kind + u'.' + typed.type.group;
    const Result<ApiResource> resource = co_await cluster->discovery().resolveName(name, stop);
    if (!resource)
        co_return failure(resource.error());
    const QString home = typed.namespaceName.isEmpty() ? cluster->config().namespaceName : typed.namespaceName;
    co_return ObjectId{resource->type, resource->namespaced ? home : QString(), typed.name};
}

} // namespace Pilothouse
