#pragma once

#include "controllers/pods/mapping/selection.h"

namespace Pilothouse::Consul::V1 {

/// What a pod's proxy is told, cut down to what the server's version takes.
struct Sidecar
{
    static Result<Sidecar> of(const Inputs &inputs, QStringList &warnings);

    [[nodiscard]] QJsonObject proxyFor(const Instance &instance, const QString &serviceId) const;
    [[nodiscard]] QMap<QString, QString> sources(const Settings &settings) const;

    ProxyOptions options;
    QList<Destination> upstreams;
    QJsonObject config = {}; ///< The user's own, which Consul passes on unread.
    bool hasMode = false;
    QString loopback = {};
};

} // namespace Pilothouse::Consul::V1
