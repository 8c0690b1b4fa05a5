#include "controllers/kustomizations/apply/cluster/display.h"

#include "controllers/kustomizations/source/manifest.h"
#include "core/objects/kinds.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>

namespace Pilothouse::Flux {
namespace {

/// Fewer letters than these make no password.
constexpr qsizetype fewestUnknownLetters = 6;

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

/// In lower case, and without versions and digests.
QStringList wordsOf(const QJsonValue &value)
{
    static const QRegularExpression word(uR"((?:sha\d+:[0-9a-f]+|v?\d+(?:\.\d+){1,2}(?![\w.]))(*SKIP)(*F)|[^\W_]+)"_s,
                                         QRegularExpression::UseUnicodePropertiesOption);
    QStringList words;
    forEachScalar({{u"value"_s, value}}, [&words](const FieldPath &, const QJsonValue &scalar) {
        for (const QRegularExpressionMatch &match : word.globalMatch(scalarText(scalar).toLower()))
            words.append(match.captured());
    });
    return words;
}

/// A text is judged a line at a time.
QJsonValue withoutUnaccounted(const QJsonValue &value, const Vocabulary &vocabulary, const SecretValues &secrets)
{
    const auto isPublic = [&](const QJsonValue &any) {
        return vocabulary.accountsFor(any) && fieldsHolding({{u"value"_s, any}}, secrets).isEmpty();
    };
    if (!value.toString().contains(u'\n'))
        return isPublic(value) ? value : maskText;
    QStringList lines = value.toString().split(u'\n');
    for (QString &line : lines)
        line = isPublic(line) ? line : maskText;
    return lines.join(u'\n');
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

void Vocabulary::addWordsOf(const QJsonObject &shown)
{
    forEachScalar(shown, [this](const FieldPath &path, const QJsonValue &scalar) {
        for (const QString &word : wordsOf(QJsonArray{path.last(), scalar}))
            m_words.insert(word);
    });
}

bool Vocabulary::accountsFor(const QJsonValue &value) const
{
    qsizetype unknown = 0;
    for (const QString &word : wordsOf(value))
        unknown += m_words.contains(word) ? 0 : word.size();
    return unknown < fewestUnknownLetters;
}

void describeChange(Step &step, const QJsonObject &before, const QJsonObject &after, const Secrecy &secrecy,
                    const std::optional<Vocabulary> &vocabulary)
{
    step.before = spelledOut(before);
    step.after = spelledOut(after);
    step.secrecy = secrecy;
    if (before.isEmpty() || step.target.type == secretKind)
        return;
    for (FieldChange change : changedFields(step.before, step.after)) {
        if (secrecy.fields.contains(change.path))
            continue;
        if (vocabulary && !change.before.isUndefined()) {
            change.before = withoutUnaccounted(change.before, *vocabulary, secrecy.values);
            setField(step.before, change.path, change.before);
        }
        // A patch is masked by what it says as a whole.
        if (change.path.last() != u"patch")
            narrow(step, change);
    }
}

} // namespace Pilothouse::Flux
