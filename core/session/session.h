#pragma once

#include "core/containers/portforward.h"
#include "core/incidents/tracer.h"
#include "core/kube/watch/cluster.h"
#include "core/runtime/running/automaticmode.h"
#include "core/settings/tunable.h"
#include "core/timeline/recorder.h"

namespace Pilothouse {

/// One open context and all that runs against it. It opens locked. Destroying it stops everything at once.
class Session : public QObject
{
    Q_OBJECT

public:
    struct Options
    {
        static QList<Tunable> tunables();
        static Options from(const TunableValues &values);

        QString leaseNamespace = u"default"_s;
        /// For queues, waits and Leases. The connection to the cluster always keeps the system's time.
        Clock *clock = &Clock::system();
    };

    Session(const ContextConfig &config, Journal &journal, Options options);

    [[nodiscard]] Cluster &cluster() { return m_cluster; }
    [[nodiscard]] WriteGate &gate() { return m_gate; }
    [[nodiscard]] Executor &executor() { return m_executor; }
    [[nodiscard]] EventRecorder &events() { return m_events; }
    [[nodiscard]] Incidents::Tracer &tracer() { return m_tracer; }
    [[nodiscard]] Timeline::Recorder &timeline() { return m_timeline; }
    [[nodiscard]] PortForwards &portForwards() { return m_portForwards; }
    /// For changes by hand, which belong to no controller.
    [[nodiscard]] Runner &runner() { return m_runner; }
    [[nodiscard]] Clock &clock() const { return *m_options.clock; }

    /// It reads nothing until its reconciler is started.
    Reconciler &add(std::unique_ptr<Controller> controller);
    /// Likewise, for another way of working on rows that a controller has already. It is not among reconcilers().
    Reconciler &addAlternative(std::unique_ptr<Controller> controller);
    [[nodiscard]] const QList<Reconciler *> &reconcilers() const { return m_reconcilers; }
    /// Null if there is no controller of that name.
    [[nodiscard]] Reconciler *reconciler(const QString &name) const;
    /// Of those that have a row for the object, the one whose row is most urgent; null if none has. Only started ones
    /// have any.
    [[nodiscard]] Reconciler *reconcilerOf(const ObjectId &id) const;
    /// Likewise, but only if that row says as much as the map of causes does. A pod's row in Consul, or a Secret's
    /// among Flux's variables, may say less.
    [[nodiscard]] Reconciler *authorityOn(const ObjectId &id) const;
    [[nodiscard]] AutomaticMode &automaticMode(const Reconciler &reconciler) const;
    /// Those of the alternatives too.
    [[nodiscard]] QList<const AutomaticMode *> automaticModes() const;

    /// Reads an object, and finds out which secret values may stand in it, or in its Events.
    Task<Secrecy> secrecyOf(ObjectId id, StopToken stop);
    /// What the controllers know of the secrets in an object that has been read.
    Task<Secrecy> secrecyIn(QJsonObject object, StopToken stop);
    /// The end of a container's log, without the values of the Secrets that its pod uses.
    Task<Result<QString>> fetchLogForDisplay(LogSource log, int lineCount, StopToken stop);
    /// What must not be shown of a pod's log.
    Task<Secrecy> secrecyOfLog(ObjectId pod, StopToken stop);
    /// The object as it may be shown, without managedFields and the last-applied annotation.
    Task<Result<QJsonObject>> fetchForDisplay(ObjectId id, StopToken stop);

    /// Turns every automatic mode off, and waits until their Leases are handed back.
    Task<> standDown(StopToken stop);

signals:
    /// Of the lock, the sign-in, or any reconciler or automatic mode.
    void statusChanged();

private:
    struct Member
    {
        std::unique_ptr<Reconciler> reconciler;
        std::unique_ptr<AutomaticMode> automaticMode;
    };

    Options m_options;
    Cluster m_cluster;
    WriteGate m_gate;
    Executor m_executor;
    std::vector<Member> m_members;
    QList<Reconciler *> m_reconcilers;
    EventRecorder m_events; ///< After the reconcilers, whose guards its writes still ask.
    Incidents::Tracer m_tracer{m_cluster};
    Timeline::Recorder m_timeline;
    WorkQueue m_claims{clock()};
    Runner m_runner{m_claims, m_executor, m_events};
    PortForwards m_portForwards{m_cluster};
};

} // namespace Pilothouse
