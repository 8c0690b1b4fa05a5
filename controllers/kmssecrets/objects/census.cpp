#include "controllers/kmssecrets/objects/census.h"

#include "core/kube/watch/cluster.h"
#include "core/objects/kinds.h"

namespace Pilothouse::Kms {

Existence existenceOf(const QJsonObject &object)
{
    if (object.isEmpty())
        return Existence::Missing;
    return object[u"metadata"][u"annotations"][versionKey].isString() ? Existence::Versioned : Existence::Unversioned;
}

Census::Entry::Entry(const GroupKind &type, const QJsonObject &json)
    : Object(type, json)
    , existence(existenceOf(json))
{
}

Census::Census(Cluster &cluster)
{
    for (const GroupKind &type : {secretKind, configMapKind}) {
        const Store<Entry> store = cluster.watch<Entry>({.type = type, .metadataOnly = true});
        connect(store.notifier(), &UntypedStore::changed, this, &Census::changed);
        connect(store.notifier(), &UntypedStore::statusChanged, this, &Census::statusChanged);
        m_stores.insert(type, store);
    }
}

bool Census::isLoading() const
{
    return std::ranges::any_of(m_stores, [](const Store<Entry> &store) { return store.status().isLoading(); });
}

Existence Census::of(const ObjectId &id) const
{
    const Store<Entry> store = m_stores.value(id.type);
    if (!store.status().provesAbsenceIn(id.namespaceName))
        return Existence::Unknown;
    const auto entry = store.find(id);
    return entry ? entry->existence : Existence::Missing;
}

} // namespace Pilothouse::Kms
