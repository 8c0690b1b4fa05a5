#include "controllers/kustomizations/diff/renames.h"

#include "core/objects/kinds.h"

#include <QRegularExpression>

namespace Pilothouse::Flux {
namespace {

/// Those of \a ids that have a hash and are not among \a others, by their ids without it.
QHash<ObjectId, ObjectId> hashedOnlyIn(const QList<ObjectId> &ids, const QList<ObjectId> &others)
{
    static const QRegularExpression hash(uR"(-[2456789bcdfghkmt]{10}\z)"_s);
    const QSet<ObjectId> shared(others.cbegin(), others.cend());
    QHash<ObjectId, ObjectId> found;
    for (const ObjectId &id : ids) {
        if ((id.type == configMapKind || id.type == secretKind) && !shared.contains(id) && id.name.contains(hash))
            found.insert({id.type, id.namespaceName, QString(id.name).remove(hash)}, id);
    }
    return found;
}

} // namespace

Renames::Renames(const QList<ObjectId> &before, const QList<ObjectId> &after)
{
    const QHash<ObjectId, ObjectId> gone = hashedOnlyIn(before, after);
    for (const auto &[base, id] : hashedOnlyIn(after, before).asKeyValueRange()) {
        if (const auto former = gone.constFind(base); former != gone.cend()) {
            m_former.insert(id, *former);
            m_newNames.insert(former->name, id.name);
        }
    }
}

qsizetype Renames::foldIn(ObjectDiff &diff) const
{
    return diff.fields.removeIf([this](const FieldDiff &field) {
        return m_newNames.contains(field.before.toString(), field.after.toString());
    });
}

} // namespace Pilothouse::Flux
