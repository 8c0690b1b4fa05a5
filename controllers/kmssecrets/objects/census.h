#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Kms {

/// What its metadata says of a Secret or a ConfigMap.
enum class Existence {
    Unknown,
    Missing,
    Unversioned, ///< It is there, without the annotation that a sync leaves.
    Versioned,
};

/// Of a target as it was fetched; empty if it does not exist.
Existence existenceOf(const QJsonObject &object);

/// Which Secrets and ConfigMaps exist. It watches their metadata, and so never holds a value.
class Census : public QObject
{
    Q_OBJECT

public:
    explicit Census(Cluster &cluster);

    [[nodiscard]] bool isLoading() const;
    [[nodiscard]] Existence of(const ObjectId &id) const;

signals:
    void changed(const QList<Pilothouse::ObjectId> &ids);
    void statusChanged();

private:
    struct Entry : Object
    {
        Entry(const GroupKind &type, const QJsonObject &json);
        Existence existence;
    };

    QHash<GroupKind, Store<Entry>> m_stores;
};

} // namespace Pilothouse::Kms
