#include "core/kube/protobuf/shapes.h"

namespace Pilothouse::Protobuf {
namespace {

using enum Field::Type;
using enum Field::Count;

Field object(quint32 number, QByteArrayView name, Shape shape)
{
    return {number, name, Message, One, std::move(shape)};
}

Field objects(quint32 number, QByteArrayView name, Shape shape)
{
    return {number, name, Message, List, std::move(shape)};
}

Field inlined(quint32 number, Shape shape)
{
    return {number, {}, Inline, One, std::move(shape)};
}

Shape metadataShape()
{
    const Shape owner{{1, "kind"}, {3, "name"}, {5, "apiVersion"}};
    return {
        {1, "name"},
        {3, "namespace"},
        {5, "uid"},
        {6, "resourceVersion"},
        {7, "generation", Integer},
        {8, "creationTimestamp", Time},
        {9, "deletionTimestamp", Time},
        {11, "labels", Text, Map},
        {12, "annotations", Text, Map},
        objects(13, "ownerReferences", owner),
        {14, "finalizers", Text, List},
    };
}

Shape nameShape()
{
    return {{1, "name"}};
}

Shape namedValueShape()
{
    return {{1, "name"}, {2, "value"}};
}

/// Of a Secret or a ConfigMap.
Shape referenceShape(quint32 optionalField)
{
    return {inlined(1, nameShape()), {optionalField, "optional", Truth}};
}

Shape containerShape()
{
    const Shape port{{1, "name"}, {3, "containerPort", Integer}, {4, "protocol"}};
    const Shape valueFrom{object(3, "configMapKeyRef", referenceShape(3)),
                          object(4, "secretKeyRef", referenceShape(3))};
    const Shape variable{{1, "name"}, {2, "value"}, object(3, "valueFrom", valueFrom)};
    const Shape envFrom{object(2, "configMapRef", referenceShape(2)), object(3, "secretRef", referenceShape(2))};

    const Shape httpGet{{1, "path"}, {2, "port", IntegerOrText}, objects(5, "httpHeaders", namedValueShape())};
    const Shape handler{object(1, "exec", {{1, "command", Text, List}}), object(2, "httpGet", httpGet)};
    return {
        {1, "name"},
        {3, "command", Text, List},
        {4, "args", Text, List},
        objects(6, "ports", port),
        objects(7, "env", variable),
        object(8, "resources", {{1, "limits", Quantity, Map}}),
        object(10, "livenessProbe", {inlined(1, handler)}),
        object(11, "readinessProbe", {inlined(1, handler)}),
        object(12, "lifecycle", {object(1, "postStart", handler), object(2, "preStop", handler)}),
        objects(19, "envFrom", envFrom),
        object(22, "startupProbe", {inlined(1, handler)}),
    };
}

Shape volumeSourceShape()
{
    const Shape projection{object(1, "secret", referenceShape(4)), object(3, "configMap", referenceShape(4))};
    return {
        object(5, "gitRepo", {{1, "repository"}}),
        object(6, "secret", {{1, "secretName"}, {4, "optional", Truth}}),
        object(10, "persistentVolumeClaim", {{1, "claimName"}}),
        object(12, "flexVolume", {{5, "options", Text, Map}}),
        object(19, "configMap", referenceShape(4)),
        object(26, "projected", {objects(1, "sources", projection)}),
        object(28, "csi", {{4, "volumeAttributes", Text, Map}}),
    };
}

Shape podSpecShape()
{
    return {
        objects(1, "volumes", {inlined(2, volumeSourceShape())}),
        objects(2, "containers", containerShape()),
        {7, "nodeSelector", Text, Map},
        {8, "serviceAccountName"},
        {10, "nodeName"},
        object(14, "securityContext", {objects(7, "sysctls", namedValueShape())}),
        objects(15, "imagePullSecrets", nameShape()),
        objects(20, "initContainers", containerShape()),
        object(26, "dnsConfig", {objects(3, "options", namedValueShape())}),
        objects(34, "ephemeralContainers", {inlined(1, containerShape())}),
    };
}

Shape podStatusShape()
{
    const Shape condition{{1, "type"}, {2, "status"}, {4, "lastTransitionTime", Time}, {5, "reason"}, {6, "message"}};
    const Shape state{
        object(1, "waiting", {{1, "reason"}, {2, "message"}}),
        object(2, "running", {}),
        object(3, "terminated", {{1, "exitCode", Integer}, {3, "reason"}, {4, "message"}}),
    };
    const Shape container{
        {1, "name"},         object(2, "state", state),    object(3, "lastState", state),
        {4, "ready", Truth}, {5, "restartCount", Integer}, {6, "image"},
    };
    return {
        {1, "phase"},
        objects(2, "conditions", condition),
        {3, "message"},
        {4, "reason"},
        {5, "hostIP"},
        {6, "podIP"},
        objects(8, "containerStatuses", container),
        objects(10, "initContainerStatuses", container),
        objects(13, "ephemeralContainerStatuses", container),
    };
}

} // namespace

const Shape &listShape()
{
    static const Shape shape{inlined(1, {{2, "resourceVersion"}, {3, "continue"}, {4, "remainingItemCount", Integer}})};
    return shape;
}

const Shape &statusShape()
{
    static const Shape shape{
        {3, "message"},
        {4, "reason"},
        object(5, "details", {objects(4, "causes", {{1, "reason"}})}),
    };
    return shape;
}

const Shape &podShape()
{
    static const Shape shape{
        object(1, "metadata", metadataShape()),
        object(2, "spec", podSpecShape()),
        object(3, "status", podStatusShape()),
    };
    return shape;
}

} // namespace Pilothouse::Protobuf
