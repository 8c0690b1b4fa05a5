#include "controllers/kustomizations/blame/trial.h"

#include "controllers/kustomizations/blame/candidates.h"
#include "controllers/kustomizations/source/paths.h"
#include "core/objects/fieldaddress.h"

namespace Pilothouse::Flux {

namespace {

/// An edit may rename the object, or its producer.
QList<RenderedObject> twinsIn(Survey &edited, const BlameSubject &subject)
{
    QList<RenderedObject> twins;
    for (const Row *row : edited.producers()) {
        const QList<RenderedObject> objects = row->objects();
        const auto same = std::ranges::find(objects, subject.object.id, &Manifest::id);
        if (same != objects.end())
            return {*same};
        for (const RenderedObject &object : objects) {
            if (object.origin.start == subject.object.origin.start && !subject.siblings.contains(object.id))
                twins.append(object);
        }
    }
    return twins;
}

bool comesOutIn(const RenderedObject &twin, const Token &token, const QJsonObject &before, const FieldPath &path)
{
    const QJsonObject after = realJsonOf(twin);
    // An edit may rename the item that holds the field, but an item that has moved into its place is another.
    const bool isName = path.last() == u"name";
    const std::optional<FieldPath> moved = isName ? path : FieldAddress::of(before, path).findIn(after);
    const QStringList was = textsOfField(before, path);
    const QStringList is = moved ? textsOfField(after, *moved) : QStringList();
    return token.explains(was.first(), is.value(0)) || token.explains(was.last(), is.value(was.size() - 1));
}

QString changedVariable(const Survey &edited, const BlameSubject &subject, const Token &token)
{
    for (const Survey::Entry &entry : subject.needed) {
        const QList<Variable> after = edited.entries.value(entry.id).variables();
        for (const Variable &variable : entry.variables()) {
            const auto twin = std::ranges::find(after, variable.name, &Variable::name);
            if (twin != after.end()
                && token.explains(variable.value.value_or(QString()), twin->value.value_or(QString())))
                return variable.name;
        }
    }
    return {};
}

QJsonObject valuesOfRelease(const Survey::Maker &maker)
{
    return maker.release ? Values::of(*maker.release, maker.inputs).value_or(Values()).merged : QJsonObject();
}

/// A variable may go into several, of which the one that is named most like the field is taken.
FieldPath changedValue(const QJsonObject &before, const QJsonObject &after, const FieldPath &path)
{
    const QList<FieldPath> changed = differingScalars(before, after);
    const auto likeness = [&path](const FieldPath &value) { return likenessOf(value, path); };
    return changed.isEmpty() ? FieldPath() : std::ranges::max(changed, {}, likeness);
}

FieldOrigin originInBuild(const Token &token, const BlameSubject &subject)
{
    using enum FieldOrigin::How;
    const Location place = token.location();
    const Location &own = subject.object.origin.start;
    if (token.keys.contains(u"postRenderers"))
        return {place, Patch, u"postRenderers"_s};
    if (subject.makers.isEmpty() && !subject.object.origin.file.isEmpty() && own.file == place.file
        && token.documentLine <= own.line && own.line <= place.line && !token.keys.value(0).endsWith(u"Generator"))
        return {place, Base};
    QString setting;
    for (const Inputs &inputs : subject.inputs) {
        for (const Definition &definition : inputs.definitions) {
            if (definition.origin.keyFiles.values().contains(place.file))
                return {place, Generator};
        }
        if (std::ranges::contains(inputs.patches, place.file,
                                  [](const Flux::Patch &any) { return any.text->origin(); }))
            return {place, Patch};
        if (std::ranges::contains(inputs.buildFiles, place.file,
                                  [](const BuildFile &any) { return any.origin.start.file; }))
            setting = token.keys.value(0);
    }
    for (const Survey::Entry &entry : subject.needed) {
        const Location &start = entry.kustomization->origin.start;
        if (start.file == place.file && token.documentLine <= start.line && token.keys.value(0) == u"spec")
            setting = token.keys.value(1);
    }
    if (setting.startsWith(u"patches"))
        return {place, Patch};
    if (setting.endsWith(u"Generator") || place.file.endsWith(u".env"))
        return {place, Generator};
    return {place, setting.isEmpty() ? Input : Transformer, setting};
}

} // namespace

std::optional<TrialVerdict> TrialVerdict::of(const Token &token, Survey edited, const BlameSubject &subject,
                                             const FieldPath &path)
{
    const auto showsEdit = [&](const RenderedObject &twin) {
        return comesOutIn(twin, token, realJsonOf(subject.object), path);
    };
    if (std::ranges::none_of(twinsIn(edited, subject), showsEdit))
        return std::nullopt;

    TrialVerdict verdict{originInBuild(token, subject)};
    FieldOrigin &origin = verdict.origin;
    origin.decides = true;
    const Survey::Maker maker = subject.makers.value(0);
    if (const ChartPtr chart = subject.chart()) {
        verdict.helmValue = changedValue(valuesOfRelease(maker), valuesOfRelease(edited.makers.value(maker.id)), path);
        const QString inChart = chart->files.key(token.file);
        if (!verdict.helmValue.isEmpty()) {
            origin.how = origin.how == FieldOrigin::How::Patch ? origin.how : FieldOrigin::How::HelmValue;
            origin.subject = verdict.helmValue.join(u'.');
        } else if (baseName(inChart) == u"values.yaml") {
            origin.how = FieldOrigin::How::ChartDefault;
            origin.subject = token.keys.join(u'.');
        } else if (!inChart.isEmpty()) {
            origin.how = FieldOrigin::How::Template;
        }
    }
    if (const QString variable = changedVariable(edited, subject, token); !variable.isEmpty()) {
        origin.how = FieldOrigin::How::Variable;
        origin.subject = variable;
    }
    return verdict;
}

} // namespace Pilothouse::Flux
