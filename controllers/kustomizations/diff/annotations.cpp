#include "controllers/kustomizations/diff/annotations.h"

#include "controllers/kustomizations/diff/difftext.h"
#include "core/base/text.h"

namespace Pilothouse::Flux {
namespace {

QString asData(const QString &text)
{
    return oneLine(text).replace(u'%', u"%25"_s);
}

QString asProperty(const QString &text)
{
    return asData(text).replace(u':', u"%3A"_s).replace(u',', u"%2C"_s);
}

QString annotation(const QString &level, const Location &location, const QString &title, const QString &message)
{
    QStringList properties;
    if (!location.file.isEmpty())
        properties << u"file="_s + asProperty(location.file) << u"line=%1"_s.arg(std::max(location.line, 1));
    properties << u"title="_s + asProperty(title);
    return u"::%1 %2::%3"_s.arg(level, properties.join(u','), asData(message));
}

} // namespace

QStringList annotationsFor(const QList<Failure> &failures, const QList<Warning> &warnings)
{
    QStringList lines;
    for (const Failure &failure : failures)
        lines << annotation(u"error"_s, failure.location, nameWithKind(failure.id),
                            failure.reason + u' ' + heldUpBy(failure));
    for (const Warning &warning : warnings)
        lines << annotation(u"warning"_s, warning.location, u"Pilothouse"_s, warning.fullMessage());
    return lines;
}

QStringList annotationsFor(const RenderDiff &diff)
{
    QStringList lines = annotationsFor(diff.failures, diff.warnings());
    for (const KustomizationDiff &kustomization : diff.kustomizations) {
        for (const Impact &impact : kustomization.impacts) {
            const auto object = std::ranges::find(kustomization.objects, impact.object, &ObjectDiff::id);
            const bool isInFile = object != kustomization.objects.end() && object->change != Change::Removed;
            const Location location = isInFile ? object->location : Location();
            const QString name = nameWithKind(impact.object);
            if (impact.kind == Impact::Kind::Immutable)
                lines << annotation(u"warning"_s, location, name,
                                    u"It will fail to apply: %1 is immutable."_s.arg(impact.subject));
            else if (impact.kind == Impact::Kind::Deletion)
                lines << annotation(u"notice"_s, location, name, u"%1 will be deleted."_s.arg(name));
        }
    }
    return lines;
}

} // namespace Pilothouse::Flux
