#pragma once

#include "controllers/kmssecrets/objects/kmssecret.h"
#include "controllers/kmssecrets/objects/settings.h"
#include "controllers/kmssecrets/objects/stop.h"
#include "core/graph/relation.h"
#include "core/kube/watch/store.h"

namespace Pilothouse::Kms {

/// Which resources name which Secrets and ConfigMaps. Of two that want the same one, the older keeps it.
class Claims
{
public:
    Claims(const Store<KmsSecret> &resources, const Settings &settings);

    /// Takes in the present specs of \a ids, and gives the resources whose claims that may have changed.
    QList<ObjectId> update(const QList<ObjectId> &ids);

    /// The resources that name any of \a objects, in whatever role.
    [[nodiscard]] QList<ObjectId> namersOf(const QList<ObjectId> &objects) const;
    [[nodiscard]] bool isTarget(const ObjectId &object) const { return !m_targets.sourcesOf(object).isEmpty(); }
    [[nodiscard]] std::optional<Stop> clashOverTargets(const KmsSecret &resource) const;
    [[nodiscard]] std::optional<Stop> clashOverMnemonic(const KmsSecret &resource) const;

private:
    [[nodiscard]] bool hasASay(const ObjectId &resource, const ObjectId &object) const;

    const Store<KmsSecret> &m_resources;
    const Settings &m_settings;
    Relation m_targets;
    Relation m_inputs; ///< Credentials and CAs.
    Relation m_mnemonics;
};

} // namespace Pilothouse::Kms
