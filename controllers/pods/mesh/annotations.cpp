#include "controllers/pods/mesh/annotations.h"

#include "core/base/text.h"

namespace Pilothouse::Consul {

std::optional<bool> parseBool(const QString &text)
{
    static const QStringList truths = u"1 t T TRUE true True"_s.split(u' ');
    static const QStringList falsehoods = u"0 f F FALSE false False"_s.split(u' ');
    if (!truths.contains(text) && !falsehoods.contains(text))
        return std::nullopt;
    return truths.contains(text);
}

std::optional<int> portValue(const QList<Container> &containers, const QString &text)
{
    const QString first = text.section(u',', 0, 0).trimmed();
    if (first.isEmpty())
        return std::nullopt;
    for (const Container &container : containers) {
        const auto named = std::ranges::find(container.ports, first, &ContainerPort::name);
        if (named != container.ports.end())
            return named->number;
    }
    bool isNumber = false;
    const int number = first.toInt(&isNumber);
    return isNumber ? std::optional(number) : std::nullopt;
}

bool hasAnnotation(const Pod &pod, const QString &key)
{
    return pod.annotations.contains(keyPrefix + key);
}

QString annotationOf(const Pod &pod, const QString &key)
{
    return pod.annotations.isEmpty() ? QString() : pod.annotations.value(keyPrefix + key);
}

QString byAnnotation(const QString &key)
{
    return u"the annotation "_s + keyPrefix + key;
}

QString injectorVersionOf(const Pod &pod)
{
    const QString version =
        pod.annotations.value(keyPrefix + u"consul-k8s-version"_s, annotationOf(pod, u"connect-k8s-version"_s));
    return version.startsWith(u'v') ? version.sliced(1) : version;
}

std::unexpected<Error> badAnnotation(const Pod &pod, const QString &key, const QString &problem,
                                     const QString &expected)
{
    return failure(
        Error::Kind::BadInput, problem,
        u"%1%2 is \"%3\"; expected %4."_s.arg(keyPrefix, key, oneLine(annotationOf(pod, key), 200), expected));
}

QStringList splitAtMost(const QString &text, QChar separator, qsizetype most)
{
    const QStringList pieces = text.split(separator);
    if (pieces.size() <= most)
        return pieces;
    return pieces.first(most - 1) << pieces.sliced(most - 1).join(separator);
}

} // namespace Pilothouse::Consul
