#include "controllers/kustomizations/apply/display.h"

#include "controllers/kustomizations/source/manifest.h"
#include "core/runtime/masking.h"

#include <QJsonArray>
#include <QSet>

namespace Pilothouse::Flux {
namespace {

/// Something shorter, such as "true", stands in too many fields by chance.
constexpr qsizetype shortestRecognisable = 6;

QJsonValue withListsAsMaps(const QJsonValue &value)
{
    QJsonObject map = value.toObject();
    const QJsonArray items = value.toArray();
    if (!items.isEmpty() && std::all_of(items.begin(), items.end(), [](const auto &item) { return item.isObject(); })) {
        QSet<QString> names{QString()};
        for (const QJsonValue item : items)
            names.insert(item[u"name"].toString());
        const bool goesByName = names.size() == items.size() + 1;
        for (qsizetype i = 0; i < items.size(); ++i) {
            QJsonObject item = items[i].toObject();
            const QString key = goesByName ? item.take(u"name").toString() : QString::number(i);
            map.insert(key, item);
        }
    }
    for (QJsonValueRef member : map)
        member = withListsAsMaps(member);
    return map.isEmpty() ? value : map;
}

bool holdsAny(const QJsonValue &value, const QStringList &secrets)
{
    const QString text = value.isArray() ? stringsOf(value).join(u' ') : scalarText(value);
    return std::ranges::any_of(secrets, [&text](const QString &secret) {
        return secret.size() >= shortestRecognisable && text.contains(secret);
    });
}

/// Of a file's text, only the lines from the first that differs to the last.
void narrow(Step &step, const FieldChange &change)
{
    QStringList before = change.before.toString().split(u'\n');
    QStringList after = change.after.toString().split(u'\n');
    if (before.size() < 3 || after.size() < 3)
        return;
    const qsizetype same = std::ranges::mismatch(before, after).in1 - before.begin();
    before.remove(0, same);
    after.remove(0, same);
    while (!before.isEmpty() && !after.isEmpty() && before.last() == after.last()) {
        before.removeLast();
        after.removeLast();
    }
    const QString place = u"(from line %1) "_s.arg(same + 1);
    setField(step.before, change.path, QString(place + before.join(u" ⏎ ")));
    setField(step.after, change.path, QString(place + after.join(u" ⏎ ")));
}

} // namespace

QJsonObject compared(const QJsonObject &object)
{
    QJsonObject parts = object;
    for (const QString &key : {u"apiVersion"_s, u"kind"_s, u"metadata"_s, u"status"_s})
        parts.remove(key);
    for (const QString &key : {u"labels"_s, u"annotations"_s}) {
        QJsonObject entries = object[u"metadata"][key].toObject();
        entries.remove(u"kubectl.kubernetes.io/last-applied-configuration"); // A copy of the rest, secrets and all.
        if (!entries.isEmpty())
            setField(parts, {u"metadata"_s, key}, entries);
    }
    return parts;
}

QJsonObject spelledOut(const QJsonObject &object)
{
    return withListsAsMaps(compared(object)).toObject();
}

QString Secrecy::scrub(const QString &text) const
{
    QString clean = text;
    for (const QString &value : values)
        clean = scrubbed(clean, value);
    return clean;
}

void describeChange(Step &step, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy)
{
    step.before = spelledOut(before);
    step.after = spelledOut(after);
    step.secretFields = secrecy.fields;
    for (const FieldChange &change : changedFields(step.before, step.after)) {
        // What a field held before it was removed may be an earlier value of a Secret, which we cannot recognise.
        const bool mayHaveBeenSecret = change.after.isUndefined() && !secrecy.values.isEmpty();
        if (mayHaveBeenSecret || holdsAny(change.before, secrecy.values) || holdsAny(change.after, secrecy.values))
            step.secretFields.append(change.path);
        else if (!secrecy.fields.contains(change.path))
            narrow(step, change);
    }
}

} // namespace Pilothouse::Flux
