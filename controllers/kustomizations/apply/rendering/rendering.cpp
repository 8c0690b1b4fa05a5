#include "controllers/kustomizations/apply/rendering/rendering.h"

#include "controllers/kustomizations/apply/cluster/manifests.h"
#include "controllers/kustomizations/postbuild/outputsecrecy.h"
#include "controllers/kustomizations/survey/report.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

Output built(Builder &builder, const Job &job, const StopToken &stop)
{
    Output result{.failure = cancelled().error()};
    builder.render({job}, [&result](qsizetype, Output output) { result = std::move(output); }, stop);
    return result;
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

std::optional<Error> objectionTo(const RenderedObject &object)
{
    const Location &location = object.origin.start;
    // In both cases the live object would look stale and be pruned, and whatever uses it would lose it.
    if (isPlaceholder(object.id.text()))
        return errorAt(u"The name of a %1 comes from an encrypted value."_s.arg(object.id.type.kind), location,
                       Error::Kind::Refused);
    if (object.hasWrongName) {
        const QString message = u"The name of the generated %1 %2 holds a hash of encrypted values, which only Flux "
                                "can work out. Leave it to Flux, or set disableNameSuffixHash."_s;
        return errorAt(message.arg(object.id.type.kind, object.id.name.section(u'-', 0, -2)), location,
                       Error::Kind::Refused);
    }
    if (const QString key = firstKeyWithoutText(object); !key.isEmpty()) {
        const QString message = u"%1: stringData.%2 is not text. Put it in quotes, or after a |."_s;
        return errorAt(message.arg(object.id.text(), key), location);
    }
    return std::nullopt;
}

/// Offline an absent Secret is only a warning.
std::optional<Error> lackedSource(const Job &job, const Output &output)
{
    for (const VariableSource &reference : job.kustomization->substituteFrom) {
        const ObjectId &id = reference.id;
        if (!reference.optional && !std::ranges::contains(job.variableSources, id, &Manifest::id)
            && !std::ranges::contains(output.objects, id, &Manifest::id))
            return errorAt(u"substitute from '%1/%2' error: %1 %3 not found."_s.arg(id.type.kind, id.name, id.path()));
    }
    return std::nullopt;
}

void addObject(Rendering &rendering, const RenderedObject &object, const QList<FieldPath> &secretFields)
{
    Wanted wanted{Manifest(prepared(object), object.origin), object.hasPlaceholder};
    const QJsonObject shown = Secrecy{secretFields}.forDisplay(object.id.type, object.json);
    rendering.vocabulary.addWordsOf(shown);
    if (!secretFields.isEmpty()) {
        // A variable may be cut up or changed on its way into a field, so what it has become is secret too.
        rendering.secretValues.add(Secrecy{secretFields}.hiddenIn(object.id.type, object.json));
        for (const FieldChange &change : changedFields(spelledOut(shown), spelledOut(object.json)))
            wanted.secretFields.append(change.path);
    }
    rendering.objects.append(wanted);
}

} // namespace

Result<Rendering> renderingOf(Builder &builder, const Job &job, const SecretValues &inherited, const StopToken &stop)
{
    const Output output = built(builder, job, stop);
    SecretVariables secretVariables = builder.secretVariablesOf(job.tree);
    secretVariables.readFrom(output);
    const OutputSecrecy secrecy(output, secretVariables, inherited);

    Rendering rendering{{}, output.children, inherited, {}};
    rendering.secretValues.unite(secrecy.values());
    rendering.secretValues.unite(secrecy.keptValues().unmistakable());
    std::optional<Error> fault = output.failure ? output.failure : lackedSource(job, output);
    for (const RenderedObject &object : output.objects) {
        fault = fault ? fault : objectionTo(object);
        addObject(rendering, object, secrecy.fieldsOf(object));
    }

    const Secrecy known{{}, rendering.secretValues};
    if (fault)
        return failureAt(known.forDisplay(fault->message), fault->location, fault->kind);
    for (const Warning &warning : folded(output.warnings))
        rendering.warnings.append(warning.location.before(known.forDisplay(warning.message)));
    return rendering;
}

bool mayHaveAppliedSecrets(const QJsonObject &live)
{
    const FluxObject object(kustomizationKind, live);
    const auto isSecret = [](const Product &applied) { return applied.id.type == secretKind; };
    // Flux records no spec but the present one. Suspending is a change that we know of.
    const qint64 lastKnown = std::max<qint64>(object.observedGeneration, 1) + (object.suspended ? 1 : 0);
    return !object.secretInputs.isEmpty() || live[u"spec"][u"decryption"].isObject()
           || std::ranges::any_of(object.inventory, isSecret) || object.generation > lastKnown;
}

} // namespace Pilothouse::Flux
