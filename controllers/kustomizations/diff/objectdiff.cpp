#include "controllers/kustomizations/diff/objectdiff.h"

#include "controllers/kustomizations/diff/alignment.h"
#include "core/secrets/secretvalues.h"
#include "core/yaml/writer.h"

#include <QSet>

namespace Pilothouse::Flux {
namespace {

constexpr qsizetype contextLines = 2;

/// Empty unless every item has a name of its own.
QStringList namesIn(const QJsonArray &items)
{
    QStringList names;
    for (const QJsonValue item : items)
        names.append(item[u"name"].toString());
    return names.contains(QString()) || names.removeDuplicates() > 0 ? QStringList() : names;
}

/// One side's value. What it really is decides whether it has changed, and only what is shown leaves this file.
struct Side
{
    [[nodiscard]] Side member(const QString &key) const { return {real[key], shown[key], keys + FieldPath{key}}; }
    [[nodiscard]] Side item(qsizetype index) const
    {
        return {real.toArray().at(index), shown.toArray().at(index), keys + FieldPath{QString::number(index)}};
    }
    [[nodiscard]] bool isList() const { return real.isArray() && shown.isArray(); }
    [[nodiscard]] bool isMap() const { return real.isObject() && shown.isObject(); }

    QJsonValue real;
    QJsonValue shown;
    FieldPath keys = {};
};

void collect(const QString &path, const Side &before, const Side &after, QList<FieldDiff> &out);

void collectItems(const QString &path, const Side &before, const Side &after, QList<FieldDiff> &out)
{
    const QStringList oldNames = namesIn(before.shown.toArray());
    const QStringList newNames = namesIn(after.shown.toArray());
    const bool areNamed = !oldNames.isEmpty() && !newNames.isEmpty();
    const QList<Step> steps =
        areNamed ? alignTexts(oldNames, newNames) : alignItems(before.real.toArray(), after.real.toArray());
    for (const auto &[was, is] : steps) {
        const QString name = is < 0 ? oldNames.value(was) : newNames.value(is);
        const QString key = areNamed ? u"name="_s + name : QString::number(is < 0 ? was : is);
        collect(u"%1[%2]"_s.arg(path, key), before.item(was), after.item(is), out);
    }
}

void collect(const QString &path, const Side &before, const Side &after, QList<FieldDiff> &out)
{
    if (before.real == after.real)
        return;
    if (before.isList() && after.isList()) {
        collectItems(path, before, after, out);
    } else if (before.isMap() && after.isMap()) {
        QStringList keys = before.real.toObject().keys() + after.real.toObject().keys();
        keys.removeDuplicates();
        keys.sort();
        for (const QString &key : std::as_const(keys)) {
            const QString step = pathText({key});
            const QString inner = path.isEmpty() || step.startsWith(u'[') ? path + step : path + u'.' + step;
            collect(inner, before.member(key), after.member(key), out);
        }
    } else if (before.shown == after.shown) {
        out.append({path, QString(maskText + u" (before)"_s), QString(maskText + u" (after)"_s), after.keys});
    } else {
        out.append({path, before.shown, after.shown, after.keys});
    }
}

QList<DiffLine> linesOf(const QJsonValue &value, DiffLine::Kind kind)
{
    QList<DiffLine> lines;
    for (const QString &line :
         value.isUndefined() ? QStringList() : Yaml::write(value, Yaml::Quoting::AsGo).chopped(1).split(u'\n'))
        lines.append({kind, line});
    return lines;
}

QList<DiffLine> changedLines(const QStringList &before, const QStringList &after)
{
    const QList<Step> steps = alignTexts(before, after);
    const auto differs = [](const Step &step) { return step.first < 0 || step.second < 0; };
    QList<DiffLine> lines;
    bool isSkipping = false;
    for (qsizetype i = 0; const auto &[was, is] : steps) {
        const bool isNearChange = std::ranges::any_of(steps.mid(i++ - contextLines, (2 * contextLines) + 1), differs);
        if (was < 0)
            lines.append({DiffLine::Kind::Added, after[is]});
        else if (is < 0)
            lines.append({DiffLine::Kind::Removed, before[was]});
        else if (isNearChange || !isSkipping)
            lines.append({DiffLine::Kind::Context, isNearChange ? after[is] : u"…"_s});
        isSkipping = !isNearChange;
    }
    return lines;
}

} // namespace

QString changeName(Change change)
{
    constexpr std::array names{"added", "changed", "removed"};
    return QString::fromLatin1(names.at(std::to_underlying(change)));
}

QString DiffLine::signedText() const
{
    constexpr std::array signs{"  ", "    ", "-   ", "+   "};
    return QLatin1StringView(signs.at(std::to_underlying(kind))) + text;
}

std::optional<ObjectDiff> ObjectDiff::between(const RenderedObject *before, const RenderedObject *after)
{
    if (!before || !after) {
        const RenderedObject &only = after ? *after : *before;
        return ObjectDiff{only.id, after ? Change::Added : Change::Removed, only.origin.start, only.json};
    }
    ObjectDiff diff{after->id, Change::Changed, after->origin.start};
    collect({}, {before->unmasked, before->json}, {after->unmasked, after->json}, diff.fields);
    return diff.fields.isEmpty() ? std::nullopt : std::optional(diff);
}

QList<DiffLine> ObjectDiff::lines() const
{
    if (change != Change::Changed)
        return linesOf(object, change == Change::Added ? DiffLine::Kind::Added : DiffLine::Kind::Removed);
    QList<DiffLine> lines;
    for (const FieldDiff &field : fields) {
        lines.append({DiffLine::Kind::Field, field.path});
        const QString before = field.before.toString();
        const QString after = field.after.toString();
        if (field.before.isString() && field.after.isString() && (before + after).contains(u'\n'))
            lines += changedLines(before.split(u'\n'), after.split(u'\n'));
        else
            lines += linesOf(field.before, DiffLine::Kind::Removed) + linesOf(field.after, DiffLine::Kind::Added);
    }
    return lines;
}

} // namespace Pilothouse::Flux
