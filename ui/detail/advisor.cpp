#include "ui/detail/advisor.h"

#include "core/base/text.h"
#include "core/objects/kinds.h"
#include "ui/tabs/detailtext.h"

namespace Pilothouse {
namespace {

QList<Paragraph> describeCommand(const QString &command)
{
    if (command.isEmpty())
        return {};
    const Span copy{Advisor::tr("Copy the command"), Span::Style::Link, QVariant::fromValue(TextToCopy{command})};
    return {{{{command, Span::Style::Code}}, Paragraph::Shape::Indented}, {{copy}}};
}

} // namespace

Advisor::Advisor(Session &session)
    : m_session(session)
{
}

QList<Paragraph> Advisor::adviceOn(const ObjectId &id, bool hasOwnRemedy)
{
    Incidents::Tracer &tracer = m_session.tracer();
    const Incidents::CauseMap map = tracer.map();
    const Graph &graph = map.graph();
    if (!graph.nodes().contains(id) || !isFailing(graph.nodes().value(id).state))
        return {};
    const Node cause = graph.nodes().value(graph.causesOf(id).value(0, {id}).last());
    // Another controller may be meant to make it.
    if (cause.id.type == secretKind)
        tracer.start();

    QList<Paragraph> text;
    if (cause.id != id) {
        text += heading(tr("First cause"));
        text.append(
            {{{cause.id.type.kind + u' ' + cause.id.path(), Span::Style::Link, QVariant::fromValue(cause.id)}}});
        text.append({{{oneLine(cause.message, 600)}}});
    }
    text += evidenceFor(cause);

    const Lead lead = m_findLead ? m_findLead(QList{cause.id} + graph.heldUpBy(cause.id)) : Lead();
    const bool isLeftToThePlan = cause.id == id && hasOwnRemedy && map.detailsOf(id).next.advice.isEmpty();
    QList<Paragraph> steps;
    if (const NextStep next = map.nextStepFor(cause.id); !lead.isRemedy && !isLeftToThePlan) {
        steps.append({{{next.advice}}});
        if (next.isReplacing)
            steps.append({{{tr("Replace the pod…"), Span::Style::Link, QVariant::fromValue(PodToReplace{cause.id})}}});
        steps += describeCommand(next.command(m_session.cluster().config().kubectlFlags));
    }
    steps += lead.text;
    return steps.isEmpty() ? text : text + heading(tr("Next step")) + steps;
}

QList<Paragraph> Advisor::evidenceFor(const Node &cause)
{
    const Node before = std::exchange(m_witnessed, cause);
    if (before.id != cause.id)
        m_evidence.clear();
    if (before.id != cause.id || before.message != cause.message) {
        m_load = std::make_unique<Scope>();
        if (const std::optional<LogSource> log = m_session.tracer().map().detailsOf(cause.id).log)
            loadLastLines(*log, m_load->token());
    }
    return m_evidence;
}

Task<> Advisor::loadLastLines(LogSource source, StopToken stop)
{
    const Result<QString> log = co_await m_session.fetchLogForDisplay(source, Incidents::lastLineCount, stop);
    if (stop.stop_requested())
        co_return;
    m_evidence = heading(tr("The last lines of %1").arg(source.container)) + describeLog(log);
    emit changed();
}

} // namespace Pilothouse
