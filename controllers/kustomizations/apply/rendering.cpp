#include "controllers/kustomizations/apply/rendering.h"

#include "controllers/kustomizations/apply/display.h"
#include "controllers/kustomizations/apply/manifests.h"

namespace Pilothouse::Flux {
namespace {

Output built(Builder &builder, const Job &job, const StopToken &stop)
{
    Output result{.failure = Problem{u"Cancelled."_s}};
    builder.render({job}, [&result](qsizetype, Output output) { result = std::move(output); }, stop);
    return result;
}

/// A variable may be cut up or changed on its way into a field. So the objects are rendered again with other secret
/// values, and whatever then differs is secret.
void findSecrets(Rendering &rendering, const Output &real, const Output &decoy)
{
    const bool isComparable = decoy.objects.size() == real.objects.size();
    for (qsizetype i = 0; i < rendering.objects.size(); ++i) {
        Wanted &object = rendering.objects[i];
        const QJsonObject other = isComparable ? spelledOut(prepared(decoy.objects[i])) : QJsonObject();
        for (const FieldChange &change : changedFields(other, spelledOut(object.json))) {
            object.secretFields.append(change.path);
            if (isComparable && change.after.isString())
                rendering.secretValues.append(change.after.toString());
        }
    }
}

/// The server would refuse it too, but quoting the value.
QString firstKeyWithoutText(const Manifest &object)
{
    const QJsonObject plain = object.id.type == secretKind ? object.json[u"stringData"].toObject() : QJsonObject();
    for (auto entry = plain.begin(); entry != plain.end(); ++entry) {
        if (!entry->isString() && !entry->isNull())
            return entry.key();
    }
    return {};
}

} // namespace

std::expected<Rendering, Problem> renderingOf(Builder &builder, Job job, const StopToken &stop)
{
    const Output real = built(builder, job, stop);
    if (real.failure)
        return std::unexpected(*real.failure);
    Rendering rendering{{}, real.children, {}, {}};
    for (const RenderedObject &object : real.objects) {
        // The object that it stands for would look stale, and be pruned.
        if (isPlaceholder(object.id.text()))
            return problem(u"The name of a %1 comes from an encrypted value."_s.arg(object.id.type.kind),
                           object.origin.start);
        if (const QString key = firstKeyWithoutText(object); !key.isEmpty())
            return problem(
                u"%1: stringData.%2 is not text. Put it in quotes, or after a |."_s.arg(object.id.text(), key),
                object.origin.start);
        rendering.objects.append({Manifest(prepared(object), object.origin), object.hasPlaceholder});
    }
    for (const Problem &warning : real.warnings)
        rendering.warnings.append(warning.text());

    for (const VariableSource &reference : job.kustomization->substituteFrom) {
        if (std::ranges::contains(job.variableSources, reference.id, &Manifest::id))
            continue;
        if (const auto own = std::ranges::find(real.objects, reference.id, &Manifest::id); own != real.objects.end())
            job.variableSources.append(*own);
        else if (!reference.optional)
            return problem(u"substitute from '%1/%2' error: %1 %3 not found."_s.arg(
                reference.id.type.kind, reference.id.name, reference.id.path()));
    }
    for (Manifest &source : job.variableSources) {
        if (source.id.type == secretKind) {
            rendering.secretValues += valuesOf(source).values();
            source.json = wiped(source, false).json;
        }
    }
    if (!rendering.secretValues.isEmpty())
        findSecrets(rendering, real, built(builder, job, stop));
    rendering.secretValues.removeDuplicates();
    return rendering;
}

} // namespace Pilothouse::Flux
