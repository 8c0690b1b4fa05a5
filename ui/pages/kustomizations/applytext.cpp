#include "ui/pages/kustomizations/applytext.h"

#include "core/base/text.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {
namespace {

using Member = Flux::Chain::Member;
using Style = Span::Style;

constexpr qsizetype maxLinesPerMember = 2000;

Span standingOf(const Member &member)
{
    const RunReport &report = member.report;
    switch (member.phase) {
    case Member::Phase::Previewed:
        break;
    case Member::Phase::Running:
        return {QObject::tr("Applying…"), Style::Muted};
    case Member::Phase::Paused:
        return {report.result.error().message, Style::Warning};
    case Member::Phase::Failed:
        return {report.result.error().message, Style::Bad};
    case Member::Phase::Done:
        return {report.outcomes.isEmpty() ? QObject::tr("Nothing to write.") : *report.result, Style::Good};
    }
    const Node verdict = member.preview.verdict();
    if (isFailing(verdict.state))
        return {verdict.message, verdict.state == State::Failed ? Style::Bad : Style::Warning};
    return {verdict.message, verdict.state == State::Ready ? Style::Muted : Style::Normal};
}

QList<Paragraph> planOf(const Flux::Preview &preview)
{
    // Spelt out, the same writes to each status and finalizer would bury the changes.
    Plan objectsOnly = preview.plan;
    for (Stage &stage : objectsOnly.stages)
        stage.steps.removeIf(Flux::isBookkeeping);
    QList<Paragraph> text = describePlan(objectsOnly);
    if (text.size() > maxLinesPerMember) {
        text.resize(maxLinesPerMember);
        const QString note = QObject::tr("The rest is not spelt out here. pilothouse plan --local prints all of it.");
        text.append({{{note, Style::Warning}}, Paragraph::Shape::Section});
    }
    if (preview.plan.steps().size() > preview.changes().size()) {
        const QString note = QObject::tr("Its status, finalizer and Events are written as Flux would write them.");
        text.append({{{note, Style::Muted}}, Paragraph::Shape::Section});
    }
    return text;
}

} // namespace

QList<Paragraph> describeChain(const Flux::Chain &chain)
{
    QList<Paragraph> outline;
    QList<Paragraph> details;
    for (int number = 1; const Member &member : chain.members()) {
        const Flux::Preview &preview = member.preview;
        const QString name =
            chain.members().size() > 1 ? u"%1. %2"_s.arg(number++).arg(preview.id.name) : preview.id.name;
        outline.append(
            {{{name, Style::Strong}}, outline.isEmpty() ? Paragraph::Shape::Line : Paragraph::Shape::Section});
        outline.append({{standingOf(member)}});
        for (const QString &warning : member.report.warnings())
            outline.append({{{QObject::tr("The server warns: %1").arg(warning), Style::Warning}}});
        if (member.phase == Member::Phase::Done || (preview.plan.isEmpty() && preview.plan.remarks.isEmpty()))
            continue;
        if (chain.members().size() > 1)
            details.append({{{name, Style::Heading}}, Paragraph::Shape::Chapter});
        details += planOf(preview);
    }
    return outline + details;
}

} // namespace Pilothouse
