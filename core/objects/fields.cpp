#include "core/objects/fields.h"

#include "core/base/result.h"

#include <QJsonArray>
#include <QRegularExpression>
#include <QSet>

namespace Pilothouse {
namespace {

QStringList keysOfBoth(const QJsonObject &left, const QJsonObject &right)
{
    QStringList keys = left.keys() + right.keys();
    keys.removeDuplicates();
    keys.sort();
    return keys;
}

void collectChanges(const FieldPath &path, const QJsonValue &before, const QJsonValue &after, QList<FieldChange> &out)
{
    if (before == after)
        return;
    const auto isMapOrAbsent = [](const QJsonValue &value) { return value.isObject() || value.isUndefined(); };
    const QStringList keys = keysOfBoth(before.toObject(), after.toObject());
    if (keys.isEmpty() || !isMapOrAbsent(before) || !isMapOrAbsent(after)) {
        out.append({path, before, after});
        return;
    }
    for (const QString &key : keys)
        collectChanges(path + FieldPath{key}, before[key], after[key], out);
}

void visitScalars(FieldPath &path, const QJsonValue &value,
                  const std::function<void(const FieldPath &, const QJsonValue &)> &visit)
{
    const auto descend = [&](const QString &key, const QJsonValue &child) {
        path.append(key);
        visitScalars(path, child, visit);
        path.removeLast();
    };
    if (value.isObject()) {
        const QJsonObject object = value.toObject();
        for (auto member = object.begin(); member != object.end(); ++member)
            descend(member.key(), member.value());
    } else if (value.isArray()) {
        for (int position = 0; const QJsonValue item : value.toArray())
            descend(QString::number(position++), item);
    } else {
        visit(path, value);
    }
}

} // namespace

QString pathText(const FieldPath &path)
{
    static const QRegularExpression word(uR"(\A[\w-]+\z)"_s);
    QString text;
    for (const QString &key : path) {
        if (!word.match(key).hasMatch())
            text += u"[\"%1\"]"_s.arg(key);
        else
            text += text.isEmpty() ? key : u'.' + key;
    }
    return text;
}

QList<FieldChange> changedFields(const QJsonObject &before, const QJsonObject &after)
{
    QList<FieldChange> changes;
    collectChanges({}, before, after, changes);
    return changes;
}

QJsonObject mergePatch(const QJsonObject &before, const QJsonObject &after)
{
    QJsonObject patch;
    for (const QString &key : keysOfBoth(before, after)) {
        if (before[key] == after[key])
            continue;
        if (!after.contains(key))
            patch[key] = QJsonValue::Null;
        else if (before[key].isObject() && after[key].isObject())
            patch[key] = mergePatch(before[key].toObject(), after[key].toObject());
        else
            patch[key] = after[key];
    }
    return patch;
}

void forEachScalar(const QJsonObject &object, const std::function<void(const FieldPath &, const QJsonValue &)> &visit)
{
    FieldPath path;
    visitScalars(path, object, visit);
}

QStringList scalarTextsAt(const QJsonObject &object, const QList<FieldPath> &paths)
{
    QStringList texts;
    if (paths.isEmpty())
        return texts;
    const QSet<FieldPath> wanted(paths.cbegin(), paths.cend());
    forEachScalar(object, [&](const FieldPath &path, const QJsonValue &scalar) {
        if (wanted.contains(path))
            texts.append(scalar.toVariant().toString());
    });
    return texts;
}

QList<FieldPath> differingScalars(const QJsonObject &object, const QJsonObject &other)
{
    QList<FieldPath> paths;
    if (object == other)
        return paths;
    QHash<FieldPath, QJsonValue> others;
    forEachScalar(other, [&others](const FieldPath &path, const QJsonValue &scalar) { others.insert(path, scalar); });
    forEachScalar(object, [&](const FieldPath &path, const QJsonValue &scalar) {
        if (others.value(path, scalar) != scalar)
            paths.append(path);
    });
    return paths;
}

QJsonValue withScalarsChanged(const QJsonValue &value, const ScalarChange &change, const FieldPath &path)
{
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValue item : value.toArray())
            items.append(withScalarsChanged(item, change, path + FieldPath{QString::number(items.size())}));
        return items;
    }
    if (!value.isObject())
        return change(path, value);
    QJsonObject members;
    for (const QString &key : value.toObject().keys())
        members.insert(key, withScalarsChanged(value[key], change, path + FieldPath{key}));
    return members;
}

QJsonValue fieldAt(const QJsonObject &object, const FieldPath &path)
{
    QJsonValue value = object;
    for (const QString &key : path)
        value = std::as_const(value)[key];
    return value;
}

void setField(QJsonObject &object, const FieldPath &path, const QJsonValue &value)
{
    if (path.size() == 1) {
        object.insert(path.first(), value);
        return;
    }
    if (const QJsonValue list = object.value(path.first()); list.isArray() && path.size() > 2) {
        QJsonArray items = list.toArray();
        for (int index = 0; QJsonValueRef item : items) {
            QJsonObject member = item.toObject();
            if (member.value(u"type").toString(QString::number(index++)) == path[1]) {
                setField(member, path.sliced(2), value);
                item = member;
            }
        }
        object.insert(path.first(), items);
        return;
    }
    QJsonObject child = object.value(path.first()).toObject();
    setField(child, path.sliced(1), value);
    object.insert(path.first(), child);
}

} // namespace Pilothouse
