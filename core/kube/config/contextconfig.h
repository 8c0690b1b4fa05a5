#pragma once

#include "core/kube/config/kubeconfig.h"

#include <QUrl>

namespace Pilothouse {

/// One validated context: all that is needed to reach a server as somebody.
struct ContextConfig
{
    /// An empty \a name means the current context. All of a context's faults are listed in the one error.
    static Result<ContextConfig> resolve(const Kubeconfig &kubeconfig, const QString &name = {});

    /// For a kubeconfig that was found in a cluster. One that would run a program or read a local file is refused,
    /// and errors quote none of its text.
    static Result<ContextConfig> fromUntrusted(const QByteArray &bytes);

    QString name;
    QString userName;
    QString namespaceName;
    QUrl server;
    ClusterEntry cluster;
    UserEntry user;
    QStringList kubectlFlags = {};

    bool operator==(const ContextConfig &) const = default;
};

} // namespace Pilothouse
