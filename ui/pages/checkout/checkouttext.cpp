#include "ui/pages/checkout/checkouttext.h"

#include "controllers/kustomizations/diff/difftext.h"
#include "core/base/text.h"
#include "core/yaml/writer.h"
#include "ui/tabs/detailtext.h"
#include "ui/widgets/yamlfields.h"

namespace Pilothouse {

using namespace Flux;

namespace {

using Style = Span::Style;
using Shape = Paragraph::Shape;

/// A large CRD has ten times as many, and laying them out would stall the window.
constexpr qsizetype maxParagraphs = 3000;

QList<Paragraph> capped(QList<Paragraph> text, const QString &command)
{
    if (text.size() <= maxParagraphs)
        return text;
    return text.first(maxParagraphs)
           + remark(
               u"… and %1. %2 prints everything."_s.arg(counted(text.size() - maxParagraphs, u"more line"_s), command));
}

QList<Paragraph> linkTo(const Location &location)
{
    if (location.file.isEmpty())
        return {};
    return {{{{location.text(), Style::Link, QVariant::fromValue(location)}}}};
}

Span noteOn(const Variable &variable)
{
    switch (variable.use) {
    case Variable::Use::Unset:
        return {variable.value ? u"  empty"_s : u"  unset"_s, Style::Warning};
    case Variable::Use::NotSubstituted:
        return {u"  left unsubstituted"_s, Style::Warning};
    case Variable::Use::Defaulted:
        return {u"  default used"_s, Style::Muted};
    case Variable::Use::Unused:
        return {u"  unused"_s, Style::Muted};
    case Variable::Use::Substituted:
        break;
    }
    return {};
}

Span wordFor(Change change)
{
    const QMap<Change, Style> styles{{Change::Added, Style::Good}, {Change::Removed, Style::Bad}};
    return {u"  "_s + changeName(change), styles.value(change, Style::Muted)};
}

Paragraph paragraphOf(const DiffLine &line)
{
    const QString text = line.text.left(2000);
    switch (line.kind) {
    case DiffLine::Kind::Field:
        return {{{text, Style::CodeKey}}, Shape::Indented};
    case DiffLine::Kind::Removed:
        return {{{u"− "_s + text, Style::Removed}}, Shape::Indented};
    case DiffLine::Kind::Added:
        return {{{u"+ "_s + text, Style::Added}}, Shape::Indented};
    case DiffLine::Kind::Context:
        break;
    }
    return {{{u"  "_s + text, Style::Code}}, Shape::Indented};
}

} // namespace

QList<Paragraph> describeObject(const RenderedObject &object)
{
    QList<Paragraph> text = linkTo(object.origin.start);
    if (object.hasPlaceholder)
        text += remark(u"Placeholders stand in for secret values, so this must not be applied as it is."_s);
    const QString written = Yaml::write(object.json);
    QList<Paragraph> yaml = describeYaml(written);
    const QMap<int, FieldAddress> fields = fieldsByLine(yaml.size() > maxParagraphs ? QString() : written);
    for (const auto &[line, field] : fields.asKeyValueRange()) {
        if (line > 0 && line <= yaml.size())
            yaml[line - 1].spans.first().link = yaml[line - 1].spans.last().link = QVariant::fromValue(field);
    }
    yaml.first().shape = Shape::Section;
    return capped(text + yaml, u"pilothouse render -o yaml"_s);
}

QString describeInstallation(const InstalledRelease &installation)
{
    return u"It is the release %1 in %2, of the chart %3 %4."_s.arg(
        installation.releaseName, installation.targetNamespace, installation.chart, installation.version);
}

QList<Paragraph> describeVariables(const Row &row)
{
    QList<Paragraph> text;
    for (const Variable &variable : row.variables()) {
        text.append({{{variable.name, Style::Strong}, noteOn(variable)}, Shape::Section});
        if (variable.value && !variable.value->isEmpty())
            text.append({{{oneLine(*variable.value, 300), Style::Code}}});
        QStringList users;
        for (const ObjectId &id : variable.users)
            users.append(id.type.kind + u' ' + id.name);
        const QString from = variable.source.isEmpty() ? QString() : u"From %1. "_s.arg(variable.source);
        text += remark(users.isEmpty() ? from : from + u"In %1."_s.arg(listed(users)));
        for (const QString &change : variable.typeChanges.mid(0, 5))
            text.append({{{change + u'.', Style::Warning}}});
        text += linkTo(variable.location);
    }
    if (!text.isEmpty())
        return capped(text, u"pilothouse render -o json"_s);
    return remark(row.state == State::Ready ? u"It has no variables, and uses none."_s : u"It was not rendered."_s);
}

QList<Paragraph> describeProblems(const Row &row)
{
    QList<Paragraph> text;
    if (isFailing(row.state)) {
        text.append({{{u"Error  "_s, Style::Bad}, {row.reason()}}});
        text += linkTo(row.location);
    }
    for (const Warning &warning : row.warnings) {
        text.append({{{u"Warning  "_s, Style::Warning}, {warning.fullMessage()}}, Shape::Section});
        text += linkTo(warning.location);
    }
    if (text.isEmpty())
        text = remark(u"No errors or warnings."_s);
    QStringList kinds;
    for (const ObjectId &id : row.unchecked)
        kinds.append(id.type.kind);
    kinds.removeDuplicates();
    if (!kinds.isEmpty())
        text += remark(u"Unchecked: %1, as no schema is known for %2."_s.arg(counted(row.unchecked.size(), u"object"_s),
                                                                             listed(kinds)));
    return capped(text, u"pilothouse render"_s);
}

QList<Paragraph> describeFields(const QList<FieldDiff> &fields)
{
    QList<Paragraph> text;
    for (const DiffLine &line : ObjectDiff{{}, Change::Changed, {}, {}, fields}.lines())
        text.append(paragraphOf(line));
    return text;
}

QList<Paragraph> describeImpacts(const QList<Impact> &impacts)
{
    QList<Paragraph> text;
    for (const ImpactLine &line : summarised(impacts)) {
        if (!line.heading.isEmpty())
            text += heading(line.heading);
        const Span change{line.change.isEmpty() ? QString() : u"  "_s + oneLine(line.change), Style::Code};
        text.append({{{objectsIn(line)}, change}, Shape::Indented});
    }
    return text;
}

QList<Paragraph> describeChanges(const KustomizationDiff &diff)
{
    QList<Paragraph> text = diff.note.isEmpty() ? QList<Paragraph>() : remark(diff.note);
    for (const Node &maker : diff.makerNotes)
        text.append({{{Flux::noteOn(maker), isFailing(maker.state) ? Style::Bad : Style::Muted}}});
    for (const ObjectDiff &object : diff.objects) {
        const Span from{object.maker ? u"  from "_s + object.maker->path() : QString(), Style::Muted};
        const Span name{object.id.type.kind + u' ' + object.id.path(), Style::Strong};
        text.append({{name, wordFor(object.change), from}, Shape::Section});
        if (object.change != Change::Removed)
            text += linkTo(object.location);
        for (const DiffLine &line : text.size() < maxParagraphs ? object.lines() : QList<DiffLine>())
            text.append(paragraphOf(line));
    }
    return capped(text, u"pilothouse diff"_s);
}

QList<Paragraph> describeChanges(const RenderDiff &diff)
{
    QList<Paragraph> text;
    for (const Failure &failure : diff.failures) {
        text.append({{{nameWithKind(failure.id) + u"  "_s, Style::Bad}, {failure.reason}}, Shape::Section});
        text += linkTo(failure.location);
        if (!failure.heldUp.isEmpty())
            text += remark(heldUpBy(failure));
    }
    for (const Warning &warning : diff.warnings()) {
        text.append({{{u"New warning  "_s, Style::Warning}, {warning.fullMessage()}}, Shape::Section});
        text += linkTo(warning.location);
    }
    text += describeImpacts(diff.impacts());
    for (const KustomizationDiff &kustomization : diff.sections()) {
        const Span verdict = isFailing(kustomization.state) ? Span{u"  "_s + kustomization.verdict(), Style::Bad}
                                                            : wordFor(kustomization.change);
        text.append({{{kustomization.id.path(), Style::Heading}, verdict}, Shape::Chapter});
        if (text.size() < maxParagraphs)
            text += describeChanges(kustomization);
    }
    return capped(text, u"pilothouse diff"_s);
}

} // namespace Pilothouse
