#include "ui/tabs/detailtext.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace Pilothouse {
namespace {

using Style = Span::Style;
using Shape = Paragraph::Shape;

constexpr qsizetype maxEvents = 200;
constexpr qsizetype maxRowsShown = 100;

/// What differs inside a list. Items are paired by name if they have one, and else by position.
QList<FieldChange> narrowed(const FieldChange &change)
{
    const auto byIdentity = [](const QJsonValue &list) {
        QJsonObject items;
        for (int position = 0; const QJsonValue item : list.toArray())
            items[item[u"name"].toString(QString::number(position++))] = item;
        return items;
    };
    const QJsonObject before = byIdentity(change.before);
    const QJsonObject after = byIdentity(change.after);
    const bool arePaired =
        before.size() == change.before.toArray().size() && after.size() == change.after.toArray().size();
    const bool isLong = std::max(valueText(change.before).size(), valueText(change.after).size()) > 60;
    if (before.isEmpty() || after.isEmpty() || !arePaired || !isLong || before == after)
        return {change};
    QList<FieldChange> inner;
    for (const FieldChange &part : changedFields(before, after))
        inner += narrowed({change.path + part.path, part.before, part.after});
    return inner;
}

/// Of a text of many lines, those from the first that differs to the last.
QList<Paragraph> describeLines(const QString &key, const QString &before, const QString &after)
{
    QStringList was = before.split(u'\n');
    QStringList becomes = after.split(u'\n');
    const qsizetype same = std::ranges::mismatch(was, becomes).in1 - was.begin();
    was.remove(0, same);
    becomes.remove(0, same);
    for (; !was.isEmpty() && !becomes.isEmpty() && was.last() == becomes.last(); was.removeLast())
        becomes.removeLast();
    QList<Paragraph> text{{{{u"%1, from line %2"_s.arg(key).arg(same + 1), Style::Code}}, Shape::Indented}};
    for (const QString &line : std::as_const(was))
        text.append({{{u"− "_s + line, Style::Removed}}, Shape::Indented});
    for (const QString &line : std::as_const(becomes))
        text.append({{{u"+ "_s + line, Style::Added}}, Shape::Indented});
    return text;
}

/// As a diff: fields of one parent stand together under its path, and the shallow ones, which say most, come first.
QList<Paragraph> describeChanges(const QList<FieldChange> &whole)
{
    QList<FieldChange> changes;
    for (const FieldChange &change : whole)
        changes += narrowed(change);
    const auto parentOf = [](const FieldChange &change) { return change.path.first(change.path.size() - 1); };
    std::ranges::stable_sort(
        changes, {}, [&](const FieldChange &change) { return std::pair(change.path.size(), parentOf(change)); });
    QList<Paragraph> text;
    FieldPath parent;
    for (const FieldChange &change : std::as_const(changes)) {
        if (std::exchange(parent, parentOf(change)) != parentOf(change))
            text.append({{{pathText(parent), Style::Code}}, Shape::Section});
        const QString key = oneLine(change.path.last());
        if (change.before.toString().contains(u'\n') && change.after.isString() && change.before != change.after) {
            text += describeLines(key, change.before.toString(), change.after.toString());
            continue;
        }
        if (!change.before.isUndefined())
            text.append({{{u"− %1: %2"_s.arg(key, valueText(change.before)), Style::Removed}}, Shape::Indented});
        if (!change.after.isUndefined())
            text.append({{{u"+ %1: %2"_s.arg(key, valueText(change.after)), Style::Added}}, Shape::Indented});
    }
    return text;
}

Paragraph headingOf(const Step &step, const QString &lead = {})
{
    const Span verb{lead + verbName(step.verb) + u' ', step.verb == Verb::Delete ? Style::Removed : Style::CodeKey};
    return {{verb, {step.targetText(), Style::Code}}, Shape::Section};
}

QList<Paragraph> describeStep(const Step &step)
{
    return QList{headingOf(step)} + remark(step.reason) + describeChanges(step.changes());
}

Style styleOf(const Condition &condition)
{
    static const QRegularExpression ailment(u"Stalled|Failed|Failure|Pressure|Unavailable|Degraded"_s);
    if (condition.status == Condition::Status::Unknown || condition.type == u"Reconciling")
        return Style::Muted;
    return (condition.status == Condition::Status::True) == condition.type.contains(ailment) ? Style::Bad : Style::Good;
}

QList<Paragraph> describeContainer(const ObjectStatus::Container &container)
{
    const Span readiness{container.isReady ? u"  ready"_s : u"  not ready"_s,
                         container.isReady ? Style::Good : Style::Bad};
    const Span restarts{container.restarts > 0 ? u"  "_s + counted(container.restarts, u"restart"_s) : QString(),
                        Style::Warning};
    QList<Paragraph> text{{{{u"Container "_s + container.name, Style::Strong}, readiness, restarts}, Shape::Section}};
    text += remark(container.image);
    text.append({{{container.state}}});
    if (!container.lastEnding.isEmpty())
        text.append({{{u"Last run: "_s + container.lastEnding}}});
    return text;
}

} // namespace

QList<Paragraph> describePlan(const Result<Plan> &plan)
{
    if (!plan)
        return remark(plan.error().text());
    if (plan->isEmpty())
        return remark(u"There is nothing to write."_s);
    QList<Paragraph> text;
    for (const QString &consequence : plan->remarks)
        text.append({{{consequence, Style::Warning}}, Shape::Section});
    for (const Stage &stage : plan->stages) {
        for (const Step &step : stage.steps)
            text += describeStep(step);
        if (const std::optional<Wait> &wait = stage.wait)
            text.append({{{u"Then wait until %1."_s.arg(wait->description), Style::Muted}}, Shape::Section});
    }
    for (const Step &step : plan->foreseen)
        text += QList{headingOf(step, u"then "_s)} + remark(step.reason);
    return text;
}

QString tallyOf(const QList<Step> &steps)
{
    QMap<Verb, int> counts;
    for (const Step &step : steps)
        ++counts[step.verb];
    QStringList parts;
    for (const auto &[verb, count] : counts.asKeyValueRange())
        parts.append(u"%1 to %2"_s.arg(count).arg(verbName(verb)));
    return listed(parts, 5);
}

QList<Paragraph> describeRuns(const QList<ManualRun> &requests)
{
    QList<Paragraph> text;
    for (const ManualRun &request : requests.mid(0, maxRowsShown)) {
        const auto shape = text.isEmpty() ? Paragraph::Shape::Line : Paragraph::Shape::Chapter;
        text.append({{{request.id.path(), Span::Style::Strong}}, shape});
        text += describePlan(request.approved.value_or(Plan()));
    }
    if (const qsizetype more = requests.size() - maxRowsShown; more > 0) {
        const QString note = u"%1 more are not spelt out here. pilothouse plan prints them all."_s.arg(more);
        text.append({{{note, Span::Style::Warning}}, Paragraph::Shape::Chapter});
    }
    return text;
}

QList<Paragraph> describeAction(const Action &action)
{
    return QList{Paragraph{{{action.label, Style::Strong}}}} + describePlan(action.plan);
}

QList<Paragraph> describeStatus(const ObjectStatus &status, const QDateTime &now)
{
    QList<Paragraph> text;
    for (const Fact &fact : status.facts) {
        if (const QString value = fact.text(now); !value.isEmpty())
            text.append(
                {{{fact.label, Style::Muted}, {value, Style::Normal, {}, fact.exactText()}}, Shape::Definition});
    }
    for (const ObjectStatus::Container &container : status.containers)
        text += describeContainer(container);
    for (const Condition &condition : status.conditions) {
        const Span verdict{u"  "_s + condition.statusText(), styleOf(condition)};
        text.append({{{condition.type, Style::Strong}, verdict, ageOf(condition.lastTransition, now)}, Shape::Section});
        if (!condition.reason.isEmpty())
            text += remark(condition.reason);
        if (!condition.message.isEmpty())
            text.append({{{condition.message}}});
    }
    return text;
}

QList<Paragraph> describeEvents(QList<std::shared_ptr<const Event>> events, const Secrecy &secrecy,
                                const QDateTime &now)
{
    std::ranges::sort(events, std::greater(), [](const auto &event) { return std::tie(event->lastSeen, event->id); });
    QList<Paragraph> text;
    for (const auto &event : events.mid(0, maxEvents)) {
        QList<Span> heading{{event->reason, Style::Strong}};
        if (event->isWarning)
            heading.append({u"  Warning"_s, Style::Warning});
        if (event->count > 1)
            heading.append({u"  ×%1"_s.arg(event->count), Style::Muted});
        text.append({heading << ageOf(event->lastSeen, now), Shape::Section});
        text.append({{{secrecy.forDisplay(event->message)}}});
    }
    return text.isEmpty() ? remark(u"No Events. The server keeps them for about an hour."_s) : text;
}

QList<Paragraph> describeLog(const Result<QString> &log)
{
    if (!log || log->trimmed().isEmpty())
        return remark(log ? u"Its log is empty."_s : log.error().text());
    QList<Paragraph> text;
    for (const QString &line : log->trimmed().split(u'\n'))
        text.append({{{line, Style::Code}}, Shape::Indented});
    return text;
}

QList<Paragraph> describeYaml(const QString &yaml)
{
    static const QRegularExpression key(uR"(\A[ -]*+[^ :]++:(?= |\z))"_s);
    QList<Paragraph> text;
    for (const QString &line : yaml.trimmed().split(u'\n')) {
        const qsizetype keyLength = key.match(line).capturedLength();
        text.append({{{line.first(keyLength), Style::CodeKey}, {line.sliced(keyLength), Style::Code}}});
    }
    return text;
}

QList<Paragraph> heading(const QString &text)
{
    return {{{{text, Style::Strong}}, Shape::Section}};
}

Span ageOf(const QDateTime &time, const QDateTime &now)
{
    const Fact fact{{}, time};
    return {u"  "_s + fact.text(now), Style::Muted, {}, fact.exactText()};
}

QList<Paragraph> remark(const QString &text)
{
    return {{{{text, Style::Muted}}}};
}

} // namespace Pilothouse
