#pragma once

#include <QJsonObject>
#include <QStringList>

/// Whether Consul takes it as the name of a resource, a partition or a namespace.
bool isResourceName(const QString &text);

/// All that a V2 server finds wrong with \a data, for the kind that a path names, such as "workload".
/// Only Consul 1.17 has a peer name in a tenancy.
QStringList faultsInResource(const QString &kind, const QJsonObject &data, bool hasPeerName);
