#pragma once

#include "controllers/kustomizations/status/snapshot.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Flux {

/// Follows whether the ConfigMaps and Secrets named in substituteFrom exist.
/// Each is watched by name and for metadata only, so no value is read, and no other Secret is even listed.
class VariableWatch : public QObject
{
    Q_OBJECT

public:
    /// Each watch holds a connection. Past this many, those of Kustomizations that are not ready come first.
    static constexpr qsizetype maxWatches = 100;

    explicit VariableWatch(Cluster &cluster);

    void follow(const FluxObjects &objects);
    [[nodiscard]] bool isLoading() const;
    [[nodiscard]] QHash<ObjectId, Existence> existence() const;

signals:
    void changed();

private:
    Cluster &m_cluster;
    QHash<ObjectId, Store<Object>> m_stores;
};

} // namespace Pilothouse::Flux
