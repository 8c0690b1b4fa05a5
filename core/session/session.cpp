#include "core/session/session.h"

#include "core/kube/kinds/consumer.h"
#include "core/kube/kinds/logs.h"
#include "core/objects/kinds.h"
#include "core/runtime/writing/clusterdestination.h"

namespace Pilothouse {

QList<Tunable> Session::Options::tunables()
{
    return {{u"lease-namespace"_s, u"NAMESPACE"_s, u"Where automatic mode keeps its Leases"_s, Options().leaseNamespace,
             isNamespaceName}};
}

Session::Options Session::Options::from(const TunableValues &values)
{
    return {.leaseNamespace = values.value(u"lease-namespace"_s)};
}

Session::Session(const ContextConfig &config, Journal &journal, Options options)
    : m_options(std::move(options))
    , m_cluster(config, Clock::system())
    , m_gate(journal, clock())
    , m_executor(m_gate, clock())
    , m_events(m_gate, clock())
    , m_timeline(m_cluster, m_tracer, m_reconcilers, journal, clock())
{
    m_gate.addDestination(clusterDestination, std::make_unique<ClusterDestination>(m_cluster));
    connect(&m_cluster, &Cluster::identityChanged, this, [this] { m_gate.setAllLocked(true); });
    connect(&m_gate, &WriteGate::lockChanged, this, &Session::statusChanged);
    connect(&m_cluster, &Cluster::identified, this, &Session::statusChanged);
    connect(&m_cluster.client().authenticator(), &Authenticator::stateChanged, this, &Session::statusChanged);
}

Reconciler &Session::add(std::unique_ptr<Controller> controller)
{
    Reconciler &reconciler = addAlternative(std::move(controller));
    m_reconcilers.append(&reconciler);
    m_tracer.add(reconciler);
    return reconciler;
}

Reconciler &Session::addAlternative(std::unique_ptr<Controller> controller)
{
    auto reconciler = std::make_unique<Reconciler>(std::move(controller), m_executor, m_events, clock());
    auto mode = std::make_unique<AutomaticMode>(*reconciler, m_cluster, m_gate, clock(), m_options.leaseNamespace);
    connect(reconciler.get(), &Reconciler::statusChanged, this, &Session::statusChanged);
    connect(mode.get(), &AutomaticMode::changed, this, &Session::statusChanged);
    return *m_members.emplace_back(std::move(reconciler), std::move(mode)).reconciler;
}

Reconciler *Session::reconciler(const QString &name) const
{
    const auto hasName = [&name](const Reconciler *reconciler) { return reconciler->info().name == name; };
    const auto found = std::ranges::find_if(m_reconcilers, hasName);
    return found == m_reconcilers.end() ? nullptr : *found;
}

Reconciler *Session::reconcilerOf(const ObjectId &id) const
{
    Reconciler *best = nullptr;
    for (Reconciler *reconciler : reconcilers()) {
        const auto row = reconciler->rows().constFind(id);
        if (row != reconciler->rows().cend() && (!best || urgency(row->state) < urgency(best->rows().value(id).state)))
            best = reconciler;
    }
    return best;
}

Reconciler *Session::authorityOn(const ObjectId &id) const
{
    Reconciler *own = reconcilerOf(id);
    const Decision row = own ? own->rows().value(id) : Decision();
    const Node node = m_tracer.map().graph().nodes().value(id, isFailing(row.state) ? Node(row) : Node());
    return row.message == node.message || (row.listed && id.type != podKind) ? own : nullptr;
}

AutomaticMode &Session::automaticMode(const Reconciler &reconciler) const
{
    const auto owns = [&reconciler](const Member &member) { return member.reconciler.get() == &reconciler; };
    return *std::ranges::find_if(m_members, owns)->automaticMode;
}

QList<const AutomaticMode *> Session::automaticModes() const
{
    QList<const AutomaticMode *> modes;
    for (const Member &member : m_members)
        modes.append(member.automaticMode.get());
    return modes;
}

Task<Secrecy> Session::secrecyOf(ObjectId id, StopToken stop)
{
    const QJsonObject object = (co_await m_cluster.fetch(id, stop)).value_or(QJsonObject());
    Secrecy secrecy = co_await secrecyIn(object, stop);
    secrecy.values.add(secrecy.hiddenIn(id.type, object));
    co_return secrecy;
}

Task<Secrecy> Session::secrecyOfLog(ObjectId pod, StopToken stop)
{
    Secrecy secrecy = co_await secrecyOf(pod, stop);
    const Consumer consumer(podKind, (co_await m_cluster.fetch(pod, stop)).value_or(QJsonObject()));
    for (const ObjectId &used : consumer.used) {
        if (used.type != secretKind)
            continue;
        const QJsonObject secret = (co_await m_cluster.fetch(used, stop)).value_or(QJsonObject());
        secrecy.values.add(Secrecy().hiddenIn(secretKind, {{u"data"_s, secret[u"data"].toObject()}}));
    }
    co_return secrecy;
}

Task<Result<QString>> Session::fetchLogForDisplay(LogSource log, int lineCount, StopToken stop)
{
    const Secrecy secrecy = co_await secrecyOfLog(log.pod, stop);
    co_return co_await fetchLog(&m_cluster.client(), log, lineCount, secrecy, stop);
}

Task<Result<QJsonObject>> Session::fetchForDisplay(ObjectId id, StopToken stop)
{
    Result<QJsonObject> object = co_await m_cluster.fetch(id, stop);
    if (!object)
        co_return object;
    const FieldPath lastApplied{u"metadata"_s, u"annotations"_s, u"kubectl.kubernetes.io/last-applied-configuration"_s};
    for (const FieldPath &path : {FieldPath{u"metadata"_s, u"managedFields"_s}, lastApplied}) {
        if (!fieldAt(*object, path).isUndefined())
            setField(*object, path, QJsonValue::Undefined);
    }
    const Secrecy secrecy = co_await secrecyIn(*object, stop);
    const auto mask = [secrecy, id, object] { return Result<QJsonObject>(secrecy.forDisplay(id.type, *object)); };
    co_return (co_await onWorker(mask, stop)).value_or(cancelled());
}

Task<Secrecy> Session::secrecyIn(QJsonObject object, StopToken stop)
{
    Secrecy all;
    for (Reconciler *reconciler : reconcilers()) {
        const Secrecy known = co_await reconciler->controller().secrecyOf(object, stop);
        if (stop.stop_requested())
            break;
        all.fields += known.fields;
        all.values.unite(known.values);
    }
    co_return all;
}

Task<> Session::standDown(StopToken stop)
{
    for (const Member &member : m_members)
        member.automaticMode->turnOff();
    for (const Member &member : m_members) {
        const AutomaticMode *mode = member.automaticMode.get();
        co_await until(
            mode, &AutomaticMode::changed, [mode] { return mode->phase() == AutomaticMode::Phase::Off; }, stop);
    }
}

} // namespace Pilothouse
