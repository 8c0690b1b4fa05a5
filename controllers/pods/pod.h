#pragma once

#include "core/kube/object.h"

#include <array>

namespace Pilothouse::Consul {

inline const GroupKind podKind{{}, u"Pod"_s};
/// Of every annotation and label that Consul reads. Keys are kept without it.
inline const QString keyPrefix = u"consul.hashicorp.com/"_s;

struct ContainerPort
{
    QString name;
    int number = 0;
    bool isTcp = true;

    bool operator==(const ContainerPort &) const = default;
};

struct HttpProbe
{
    QString path;
    QString port; ///< A number or a name.

    bool operator==(const HttpProbe &) const = default;
};

struct Container
{
    QString name;
    QList<ContainerPort> ports;
    std::array<std::optional<HttpProbe>, 3> probes; ///< Liveness, readiness and startup.

    bool operator==(const Container &) const = default;
};

/// One that has none of Consul's annotations keeps only its address and readiness.
struct Pod : Object
{
    Pod(const GroupKind &type, JsonView json);

    [[nodiscard]] QString annotation(const QString &key) const { return annotations.value(key); }

    QMap<QString, QString> annotations;
    QString managerLabel;
    QString account;
    QString nodeName;
    QString address;
    QString hostAddress;
    bool isReady = false;
    bool hasFinished = false;
    QList<Container> containers;
    /// As they were before injection. No value if the annotation that records that is missing or malformed.
    std::optional<QList<Container>> originalContainers;
};

using PodPtr = std::shared_ptr<const Pod>;

} // namespace Pilothouse::Consul
