#include "core/runtime/plans/plan.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <array>

namespace Pilothouse {
namespace {

/// Conditions are a list only in form. As a map by type, they can be shown field by field.
QJsonObject withConditionsByType(QJsonObject object)
{
    const FieldPath path{u"status"_s, u"conditions"_s};
    const QJsonValue list = fieldAt(object, path);
    QJsonObject byType;
    for (const QJsonValue entry : list.toArray()) {
        QJsonObject condition = entry.toObject();
        const QString type = condition.take(u"type").toString();
        byType[type] = condition;
    }
    if (list.isArray())
        setField(object, path, byType);
    return object;
}

bool isSameWrite(const Step &left, const Step &right)
{
    const auto identity = [](const Step &step) {
        return std::tie(step.verb, step.destination, step.target, step.subresource, step.precondition.uid, step.loss);
    };
    return identity(left) == identity(right) && left.changes() == right.changes();
}

} // namespace

QString verbName(Verb verb)
{
    constexpr std::array names{"create", "update", "patch", "apply", "delete", "exec"};
    return QString::fromLatin1(names.at(std::to_underlying(verb)));
}

LateValue LateValue::timestamp(FieldPath path)
{
    return {std::move(path), u"(the time of writing)"_s, &timeText};
}

QList<FieldChange> Step::changes() const
{
    QJsonObject described = after;
    for (const LateValue &late : body.isEmpty() ? lateValues : QList<LateValue>())
        setField(described, late.path, late.description);

    const QJsonObject was = withConditionsByType(before);
    const QJsonObject becomes = withConditionsByType(described);
    // Where a common word came from a Secret, secrecy names the field. Anywhere else it stands by chance.
    const Secrecy certain{secrecy.fields, secrecy.values.unmistakable()};
    const QJsonObject shownBefore = certain.forDisplay(target.type, was);
    const QJsonObject shownAfter = certain.forDisplay(target.type, becomes);
    QList<FieldChange> changes = changedFields(was, becomes);
    for (FieldChange &change : changes) {
        change = {change.path, fieldAt(shownBefore, change.path), fieldAt(shownAfter, change.path)};
        for (QString &key : change.path)
            key = certain.values.maskedIn(key);
    }
    return changes;
}

QString Step::targetId() const
{
    return secrecy.values.unmistakable().maskedIn(target.text());
}

QString Step::targetText() const
{
    return subresource.isEmpty() ? targetId() : u"%1 (%2)"_s.arg(targetId(), subresource);
}

Step Step::filledIn(const QDateTime &now) const
{
    Step filled = *this;
    for (const LateValue &late : std::exchange(filled.lateValues, {}))
        setField(body.isEmpty() ? filled.after : filled.body, late.path, late.make(now));
    return filled;
}

QString Step::forDisplay(const QString &text) const
{
    Secrecy known = secrecy;
    for (const QJsonObject &object : {before, after, body})
        known.values.add(secrecy.hiddenIn(target.type, object));
    return known.forDisplay(text);
}

QList<Step> Plan::steps() const
{
    QList<Step> all;
    for (const Stage &stage : stages)
        all += stage.steps;
    return all;
}

QList<ObjectId> Plan::deletions() const
{
    QList<ObjectId> targets;
    for (const Step &step : steps()) {
        if (step.verb == Verb::Delete || !step.loss.isEmpty())
            targets.append(step.target);
    }
    return targets;
}

bool Plan::hasLoss() const
{
    return std::ranges::any_of(steps(), [](const Step &step) { return !step.loss.isEmpty(); });
}

QStringList Plan::deletionTexts() const
{
    QStringList texts;
    for (const Step &step : steps()) {
        if (!step.loss.isEmpty())
            texts.append(u"%1 of %2"_s.arg(step.loss, step.targetId()));
        else if (step.verb == Verb::Delete)
            texts.append(step.targetId());
    }
    return texts;
}

bool Plan::doesTheSameAs(const Plan &other) const
{
    return std::ranges::equal(steps(), other.steps(), isSameWrite);
}

QStringList RunReport::warnings() const
{
    QStringList all;
    for (const StepOutcome &outcome : outcomes)
        all += outcome.reply.value_or(WriteReply()).warnings;
    all.removeDuplicates();
    return all;
}

QString valueText(const QJsonValue &value)
{
    if (value.isUndefined())
        return u"(not set)"_s;
    if (!value.toString().isEmpty())
        return oneLine(value.toString());
    const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    return oneLine(QString::fromUtf8(list.sliced(1, list.size() - 2)));
}

} // namespace Pilothouse
