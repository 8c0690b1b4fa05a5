#include "controllers/pods/planning/comparison.h"

#include <QJsonArray>

namespace Pilothouse::Consul {
namespace {

using Leaves = QMap<QString, QJsonValue>;

/// A list of plain values is one leaf.
void collect(const QString &path, const QJsonValue &value, Leaves &leaves)
{
    const QString lead = path.isEmpty() ? path : path + u'.';
    if (value.isObject()) {
        for (const QString &key : value.toObject().keys())
            collect(lead + key, value[key], leaves);
    } else if (value[0].isObject()) {
        for (qsizetype i = 0; i < value.toArray().size(); ++i)
            collect(lead + QString::number(i), value[i], leaves);
    } else {
        leaves.insert(path, value);
    }
}

QString sourceOf(QString path, const Entry &entry)
{
    while (!path.isEmpty() && !entry.sources.contains(path))
        path = path.section(u'.', 0, -2);
    return entry.sources.value(path);
}

Comparison compareOne(const Entry &entry, bool isWanted, const Gathered &gathered)
{
    Leaves wanted;
    Leaves held;
    collect({}, entry.bodyOver(gathered.held.value(entry.id).body), wanted);
    collect({}, gathered.held.value(entry.id).body, held);
    Leaves all = wanted;
    all.insert(held);

    Comparison comparison{entry.id, isWanted, isWanted && entry.body.isEmpty(), gathered.held.contains(entry.id)};
    for (const QString &path : all.keys()) {
        comparison.fields.append({path, sourceOf(path, entry), wanted.value(path, QJsonValue::Undefined),
                                  held.value(path, QJsonValue::Undefined)});
    }
    // Those that the pod decides say most.
    std::ranges::stable_sort(comparison.fields, {},
                             [](const Comparison::Field &field) { return field.source.isEmpty(); });
    return comparison;
}

} // namespace

QList<Comparison> compare(const Gathered &gathered)
{
    QList<Comparison> comparisons;
    for (const Entry &entry : gathered.mapping.entries)
        comparisons.append(compareOne(entry, true, gathered));
    for (const ObjectId &id : gathered.held.keys()) {
        if (!std::ranges::contains(gathered.mapping.entries, id, &Entry::id))
            comparisons.append(compareOne({id, {}}, false, gathered));
    }
    return comparisons;
}

} // namespace Pilothouse::Consul
