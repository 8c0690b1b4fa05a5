#pragma once

#include "controllers/pods/mesh/settings.h"
#include "core/kube/watch/store.h"
#include "core/runtime/running/counterpart.h"

namespace Pilothouse::Consul {

/// The Deployment that runs consul-k8s's controllers. Its command may hold a token, and is not kept.
struct Injector : Object
{
    Injector(const GroupKind &type, const QJsonObject &json);

    bool isRunning;
    Result<Settings> settings; ///< Or why they cannot be told from its command.
};

/// Finds out whether consul-k8s is running, and with which settings.
class InjectorWatch : public QObject
{
    Q_OBJECT

public:
    explicit InjectorWatch(Cluster &cluster);

    [[nodiscard]] bool isLoading() const;
    [[nodiscard]] Presence presence() const;
    /// The one whose settings hold. Null if there is no sign of consul-k8s; an error if it may be there unread.
    [[nodiscard]] Result<Store<Injector>::Ptr> find() const;

signals:
    void changed();

private:
    [[nodiscard]] QList<Store<Injector>::Ptr> all() const;

    CounterpartWatch m_lease;
    QList<Store<Injector>> m_stores;
};

} // namespace Pilothouse::Consul
