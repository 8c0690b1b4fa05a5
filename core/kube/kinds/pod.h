#pragma once

#include "core/health/finding.h"

#include <QMap>

#include "core/kube/watch/list.h"
#include <array>

namespace Pilothouse {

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

/// What any reader needs of a pod. They all share one watch, so this is kept small: there may be tens of thousands.
struct Pod : Object
{
    struct FailedPull
    {
        QString image;
        QString reason;
        QString message;
    };

    Pod(const GroupKind &type, JsonView json);

    /// The query that all its readers share.
    static Query all();

    /// A static pod names none.
    [[nodiscard]] QString serviceAccountOrDefault() const;

    QMap<QString, QString> labels;
    QMap<QString, QString> annotations; ///< Only a mesh's. Others are never read, and may be copies of the pod.
    QString serviceAccount;
    QStringList pullSecrets;
    QList<Container> containers;
    std::optional<QList<Container>> originalContainers; ///< Before a mesh's injector changed them.
    QString nodeName;
    QString address;
    QString hostAddress;
    bool isReady = false;
    bool hasFinished = false;
    std::shared_ptr<const FailedPull> failedPull; ///< Of its first container that has one; null if none has.
    FindingPtr unready; ///< Why. Null if it is ready, or has succeeded.

private:
    void readAnnotations(JsonView all);
};

using PodPtr = std::shared_ptr<const Pod>;

} // namespace Pilothouse
