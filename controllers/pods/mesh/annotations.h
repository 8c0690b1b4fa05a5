#pragma once

#include "core/kube/kinds/pod.h"

namespace Pilothouse::Consul {

/// Of every annotation and label that Consul reads. Keys are given without it.
inline const QString keyPrefix = u"consul.hashicorp.com/"_s;

bool hasAnnotation(const Pod &pod, const QString &key);
QString annotationOf(const Pod &pod, const QString &key);

/// A value, and the annotation, label or setting that decided it.
template<typename T>
struct Decided
{
    T value = {};
    QString source = {};
};

/// As Go reads one.
std::optional<bool> parseBool(const QString &text);
inline const QString boolForm = u"true or false"_s;

/// The name of a container's port, or a decimal number, up to the first comma.
std::optional<int> portValue(const QList<Container> &containers, const QString &text);
constexpr bool isPort(int number)
{
    return number > 0 && number <= 65535;
}

/// "the annotation consul.hashicorp.com/KEY".
QString byAnnotation(const QString &key);

/// Of the consul-k8s that injected the pod, without a leading "v"; empty if no annotation says.
QString injectorVersionOf(const Pod &pod);

/// \a problem is in consul-k8s's words. The advice quotes the annotation, and says what \a expected form it should
/// have.
std::unexpected<Error> badAnnotation(const Pod &pod, const QString &key, const QString &problem,
                                     const QString &expected);

/// Up to \a most pieces; the last keeps the rest.
QStringList splitAtMost(const QString &text, QChar separator, qsizetype most);

} // namespace Pilothouse::Consul
