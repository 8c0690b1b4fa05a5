#include "controllers/kustomizations/postbuild/variables.h"
#include "controllers/kustomizations/postbuild/variablefile.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Flux {
namespace {

const Manifest *findIn(const QList<Manifest> &manifests, const ObjectId &id)
{
    const auto found = std::ranges::find(manifests, id, &Manifest::id);
    return found == manifests.end() ? nullptr : &*found;
}

void set(Variables &variables, const TextMap &values, const QString &source, bool isFromSecret,
         const std::function<Location(const QString &)> &locate)
{
    for (const auto &[name, value] : values.asKeyValueRange())
        variables.byName.insert(name, {name, QString(value).remove(u'\n'), source, locate(name), isFromSecret});
}

void noteAbsent(Variables &variables, const ObjectId &id, const Location &location)
{
    if (id.type == secretKind) {
        variables.absentSecrets.append(id.name);
    } else {
        const QString message = u"substitute from '%1/%2' error: %1 %3 not found."_s;
        variables.lacking.append({id, errorAt(message.arg(id.type.kind, id.name, id.path()), location)});
    }
}

} // namespace

QString Variable::useName() const
{
    constexpr std::array names{"unset", "notSubstituted", "defaulted", "substituted", "unused"};
    return QString::fromLatin1(names.at(std::to_underlying(use)));
}

Result<Variables> Variables::of(const Kustomization &kustomization, const QList<Manifest> &sources,
                                const QList<Manifest> &own, const BuildOptions &options)
{
    Variables variables;
    for (int index = 0; const VariableSource &reference : kustomization.substituteFrom) {
        const Location location = kustomization.origin.of(u"spec.postBuild.substituteFrom[%1]"_s.arg(index++));
        const QString name = reference.id.type.kind + u' ' + reference.id.name;
        const Manifest *given = findIn(sources, reference.id);
        const Manifest *source = given ? given : findIn(own, reference.id);
        if (source && !given && !reference.optional) {
            const QString message = u"It makes %1 itself, so on a fresh cluster it fails until that exists."_s;
            variables.warnings.append({message.arg(name), location});
        }
        if (source) {
            const auto locate = [source](const QString &key) {
                return source->origin.of((source->json.contains(u"stringData") ? u"stringData."_s : u"data."_s) + key);
            };
            set(variables, valuesOf(wiped(*source, options.showsSecrets)), name, source->id.type == secretKind, locate);
            continue;
        }
        set(variables, options.sharedVariables, u".pilothouse"_s, false, [](const QString &) { return Location(); });
        if (!reference.optional)
            noteAbsent(variables, reference.id, location);
    }
    if (kustomization.hasPostBuild)
        set(variables, options.supplied, u"--var"_s, false, [](const QString &) { return Location(); });
    const auto inlineLocation = [&kustomization](const QString &name) {
        return kustomization.origin.of(u"spec.postBuild.substitute."_s + name);
    };
    set(variables, kustomization.substitute, u"postBuild.substitute"_s, false, inlineLocation);

    for (const Variable &variable : std::as_const(variables.byName)) {
        if (!isVariableName(variable.name)) {
            const QString message =
                u"'%1' var name is invalid. Each key of %2 must be letters, digits and _, used or not."_s;
            return failureAt(message.arg(variable.name, variable.source), variable.location);
        }
    }
    return variables;
}

TextMap Variables::values() const
{
    TextMap values;
    for (const Variable &variable : byName) {
        if (variable.value)
            values.insert(values.cend(), variable.name, *variable.value);
    }
    return values;
}

} // namespace Pilothouse::Flux
