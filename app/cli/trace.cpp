#include "app/cli/trace.h"

#include "app/cli/selection.h"

namespace Pilothouse {
namespace {

/// A Seed that does not answer takes this long to give up on.
constexpr Duration otherControllersTimeout = 12s;

/// Null if no controller has rows of that kind. The Pod controller's are about Consul, and so do not count.
Reconciler *reconcilerFor(const Session &session, const QString &kind)
{
    for (Reconciler *reconciler : session.reconcilers()) {
        if (reconciler->info().noun.compare(kind, Qt::CaseInsensitive) == 0 && reconciler->info().noun != u"Pod")
            return reconciler;
    }
    return nullptr;
}

} // namespace

Task<bool> traceAll(Session &session, StopToken stop)
{
    Incidents::Tracer &tracer = session.tracer();
    tracer.start();
    Scope deadline(stop);
    deadline.stopAfter(Clock::system(), otherControllersTimeout);
    co_await until(&tracer, &Incidents::Tracer::changed, [&tracer] { return tracer.isComplete(); }, deadline.token());
    for (const Reconciler *reconciler : session.reconcilers()) {
        if (deadline.timedOut() && !reconciler->isSettled())
            tellAbout(session.cluster().config().name,
                      u"%1: not all have been checked, so a cause among them may be missing."_s.arg(
                          reconciler->info().title));
    }
    co_return !stop.stop_requested();
}

Task<Result<QString>> trace(Session &session, QString kind, QString path, StopToken stop)
{
    const QString namespaceName = path.section(u'/', -2, -2);
    const QString name = path.section(u'/', -1);
    session.cluster().addKnownNamespace(namespaceName);
    Incidents::Tracer &tracer = session.tracer();
    // The map has kinds that no server has, such as ConsulWorkload.
    Result<> isServed;
    if (Reconciler *own = reconcilerFor(session, kind)) {
        own->attendTo([name](const ObjectId &id) { return id.name == name; });
        // A controller that is set up wrongly still has its rows, and may have nothing to do with the cause.
        const Result<> loaded = co_await load(session, *own, namespaceName, stop);
        if (!loaded && loaded.error().kind != Error::Kind::BadInput)
            co_return failure(loaded.error());
        tracer.start();
        co_await until(own, &Reconciler::statusChanged, [own] { return own->isSettled(); }, stop);
    } else if (const Result<ApiResource> resource = co_await session.cluster().discovery().resolveName(kind, stop)) {
        kind = resource->type.kind;
        const ObjectId id{resource->type, namespaceName, name};
        const Result<QJsonObject> object = co_await session.cluster().fetch(id, stop);
        if (object)
            tracer.follow(id);
        else if (object.error().kind != Error::Kind::NotFound)
            co_return failure(object.error());
    } else if (resource.error().kind != Error::Kind::NotFound) {
        co_return failure(resource.error());
    } else {
        isServed = failure(resource.error());
    }

    co_await traceAll(session, stop);
    const auto hasKind = [&kind](const Node &node) {
        return node.id.type.kind.compare(kind, Qt::CaseInsensitive) == 0;
    };
    if (!isServed && std::ranges::none_of(tracer.map().graph().nodes(), hasKind))
        co_return failure(isServed.error());
    co_return stop.stop_requested() ? cancelled() : Result<QString>(kind);
}

} // namespace Pilothouse
