#include "ui/pages/release/releasetext.h"

#include "core/base/text.h"
#include "ui/pages/checkout/checkouttext.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {
namespace {

using Style = Span::Style;
using Shape = Paragraph::Shape;

Span objectLink(const ObjectId &id)
{
    return {id.type.kind + u' ' + id.name, Style::Link, QVariant::fromValue(id)};
}

Span outcomeWord(const QString &word)
{
    const QHash<QString, Style> styles{
        {u"deployed"_s, Style::Good}, {u"succeeded"_s, Style::Good}, {u"failed"_s, Style::Bad}};
    const bool isUnderWay = word.startsWith(u"pending") || word == u"running";
    return {u"  "_s + word, styles.value(word, isUnderWay ? Style::Warning : Style::Muted)};
}

QList<Paragraph> warningsOf(const QStringList &sentences, Style style)
{
    QList<Paragraph> text;
    for (const QString &sentence : sentences)
        text.append({{{sentence, style}}, Shape::Section});
    return text;
}

QList<Paragraph> describeHooks(const QString &title, const QList<Flux::StoredRelease::Hook> &hooks)
{
    QList<Paragraph> text = hooks.isEmpty() ? QList<Paragraph>() : heading(title);
    for (const Flux::StoredRelease::Hook &hook : hooks) {
        const Span outcome = outcomeWord(hook.phase.isEmpty() ? u"not run"_s : hook.phase.toLower());
        text.append({{objectLink(hook.id), outcome, {u"  "_s + hook.events.join(u", "), Style::Muted}}});
    }
    return text;
}

} // namespace

QList<Paragraph> describeHistory(const Flux::ReleaseHistory &history, const QDateTime &now)
{
    QList<Paragraph> text;
    for (const Flux::ReleaseRevision &revision : history.revisions | std::views::reverse) {
        text.append({{{QString::number(revision.number), Style::Strong},
                      outcomeWord(revision.status),
                      {u"  %1 %2"_s.arg(revision.chart, revision.version)},
                      ageOf(revision.deployed, now)}});
    }
    if (!history.caveat.isEmpty())
        return text + warningsOf({history.caveat}, Style::Warning);
    return text.isEmpty() ? remark(u"Helm has not installed it."_s) : text;
}

QList<Paragraph> describeValues(const Flux::ReleaseRevision &revision, const QList<Flux::ValueInForce> &values)
{
    QMap<QString, QList<Paragraph>> byOrigin;
    for (const Flux::ValueInForce &value : values) {
        const QString origin = value.origin.isEmpty() ? u"No longer set like this"_s : u"From "_s + value.origin;
        byOrigin[origin].append(
            {{{value.path + u": "_s, Style::CodeKey}, {valueText(value.value), Style::Code}}, Shape::Indented});
    }
    const QString lead = values.isEmpty() ? u"Revision %1 has only the chart's defaults."_s
                                          : u"Those of revision %1. All else is the chart's default."_s;
    QList<Paragraph> text = remark(lead.arg(revision.number));
    for (const auto &[origin, lines] : byOrigin.asKeyValueRange())
        text += heading(origin) + lines;
    return text;
}

QList<Paragraph> describeHealth(const Flux::StoredRelease &revision, const Incidents::Sightings &sightings)
{
    using Existence = Incidents::Sighting::Existence;
    QList<Paragraph> failing;
    QList<Paragraph> rest;
    for (const Flux::Manifest &object : revision.objects) {
        const Incidents::Sighting sighting = sightings.value(object.id);
        const Span link = objectLink(object.id);
        if (sighting.existence == Existence::Unknown)
            rest.append({{link, {u"  cannot be read"_s, Style::Muted}}});
        else if (sighting.existence == Existence::Missing)
            failing.append({{link, {u"  missing"_s, Style::Bad}}});
        else if (sighting.finding.trouble.isEmpty())
            rest.append({{link, {u"  healthy"_s, Style::Good}}});
        else
            failing += QList{Paragraph{{link, {u"  failing"_s, Style::Bad}}}} + remark(sighting.finding.trouble);
    }
    QList<Flux::StoredRelease::Hook> hooks;
    QList<Flux::StoredRelease::Hook> tests;
    for (const Flux::StoredRelease::Hook &hook : revision.hooks)
        (hook.events.contains(u"test") ? tests : hooks).append(hook);
    return heading(u"Objects of revision %1"_s.arg(revision.number)) + failing + rest + describeHooks(u"Hooks"_s, hooks)
           + describeHooks(u"Tests"_s, tests);
}

QList<Paragraph> describeDrift(const Flux::ReleaseRevision &revision, const Flux::Drift &drift, const QDateTime &now)
{
    QString lead = u"What has been changed since revision %1 was deployed."_s;
    if (drift.objects.isEmpty())
        lead = drift.unchecked.isEmpty() ? u"The cluster is as revision %1 left it."_s
                                         : u"What could be checked is as revision %1 left it."_s;
    QList<Paragraph> text = remark(lead.arg(revision.number));
    for (const Flux::DriftedObject &object : drift.objects) {
        text.append(
            {{objectLink(object.id), {object.isDeleted ? u"  deleted"_s : QString(), Style::Bad}}, Shape::Section});
        for (const Flux::DriftedField &drifted : object.fields) {
            text += describeFields({drifted.field});
            if (!drifted.manager.isEmpty())
                text.append({{{u"By "_s + drifted.manager, Style::Warning}, ageOf(drifted.time, now)}});
        }
    }
    return text + warningsOf(drift.unchecked, Style::Muted);
}

QList<Paragraph> describeDiff(const Flux::ReleaseDiff &diff)
{
    QList<Paragraph> text = warningsOf(diff.refusals, Style::Bad) + describeImpacts(diff.impacts);
    if (!diff.values.isEmpty())
        text += heading(u"Values"_s) + describeFields(diff.values);
    text += describeChanges(Flux::KustomizationDiff{.id = {}, .objects = diff.objects});
    if (text.isEmpty())
        text = warningsOf({u"Nothing changes."_s}, Style::Normal);
    return text + warningsOf(diff.remarks, Style::Muted);
}

} // namespace Pilothouse
