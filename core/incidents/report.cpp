#include "core/incidents/report.h"

#include "core/base/markdown.h"
#include "core/secrets/masking.h"

#include <QUrl>

namespace Pilothouse::Incidents {
namespace {

constexpr qsizetype maxListed = 200;

QString lineFor(const Node &node)
{
    return u"- %1 (%2): %3"_s.arg(Markdown::code(node.id.text()), node.stateText(),
                                  Markdown::code(forDisplay(node.message)));
}

QStringList sectionOf(const QString &title, const QList<ObjectId> &ids, const Graph &graph)
{
    if (ids.isEmpty())
        return {};
    QStringList lines{{}, u"## "_s + title, {}};
    for (const ObjectId &id : ids.mid(0, maxListed))
        lines.append(lineFor(graph.nodes().value(id)));
    if (ids.size() > maxListed)
        lines.append(u"- and %1 more"_s.arg(ids.size() - maxListed));
    return lines;
}

} // namespace

QString markdownOf(const Incident &incident, const Graph &graph, const Occasion &occasion)
{
    const QString impact = incident.waiting.isEmpty() ? u"Nothing else is waiting"_s : incident.impact();
    const QStringList head{
        u"# Incident: "_s + Markdown::code(incident.cause.id.text()),
        {},
        u"%1, in the context %2 at %3."_s.arg(impact, Markdown::code(occasion.context), timeText(occasion.time)),
        {},
        u"![The first cause, and what waits for it](%1)"_s.arg(
            QString::fromLatin1(QUrl::toPercentEncoding(occasion.picture)))};
    const QStringList cause = sectionOf(u"First cause"_s, QList{incident.cause.id} + incident.alike, graph);
    return (head + cause + sectionOf(u"Waiting"_s, incident.waiting, graph)).join(u'\n') + u'\n';
}

} // namespace Pilothouse::Incidents
