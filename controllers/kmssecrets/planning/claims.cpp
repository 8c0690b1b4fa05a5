#include "controllers/kmssecrets/planning/claims.h"

#include "controllers/kmssecrets/client/identity.h"

namespace Pilothouse::Kms {
namespace {

bool comesBefore(const KmsSecret &one, const KmsSecret &other)
{
    return !one.deleting && std::tie(one.created, one.id) < std::tie(other.created, other.id);
}

} // namespace

Claims::Claims(const Store<KmsSecret> &resources, const Settings &settings)
    : m_resources(resources)
    , m_settings(settings)
{
}

QList<ObjectId> Claims::update(const QList<ObjectId> &ids)
{
    QSet<ObjectId> contested;
    const auto replace = [&contested](Relation &relation, const ObjectId &id, const QList<ObjectId> &objects) {
        for (const ObjectId &object : relation.targetsOf(id) + objects)
            contested.insert(object);
        relation.set(id, objects);
    };
    for (const ObjectId &id : ids) {
        QList<ObjectId> targets;
        QList<ObjectId> inputs;
        QList<ObjectId> mnemonics;
        if (const auto resource = m_resources.find(id)) {
            for (const Target &target : resource->targets)
                targets.append(target.id);
            inputs = {resource->credentials, resource->authority};
            if (const Result<ObjectId> mnemonic = mnemonicOf(*resource, m_settings))
                mnemonics.append(*mnemonic);
        }
        replace(m_targets, id, targets);
        replace(m_inputs, id, inputs);
        replace(m_mnemonics, id, mnemonics);
    }
    QList<ObjectId> rivals;
    for (const ObjectId &object : std::as_const(contested))
        rivals += m_targets.sourcesOf(object) + m_mnemonics.sourcesOf(object);
    return rivals;
}

QList<ObjectId> Claims::namersOf(const QList<ObjectId> &objects) const
{
    QList<ObjectId> namers;
    for (const ObjectId &object : objects)
        namers += m_targets.sourcesOf(object) + m_inputs.sourcesOf(object) + m_mnemonics.sourcesOf(object);
    return namers;
}

/// Two that wrote one target would restart its workloads by turns.
std::optional<Stop> Claims::clashOverTargets(const KmsSecret &resource) const
{
    for (const Target &target : resource.targets) {
        const QString name = target.id.type.kind + u' ' + target.id.path();
        for (const ObjectId &id : m_inputs.sourcesOf(target.id)) {
            if (id != resource.id && hasASay(id, target.id)) {
                return Stop::at(
                    Stop::Step::Targets,
                    u"%1 holds the credentials or CA of %2, and is never overwritten."_s.arg(name, id.path()));
            }
        }
        for (const ObjectId &id : m_targets.sourcesOf(target.id)) {
            const auto other = m_resources.find(id);
            if (other && hasASay(id, target.id) && comesBefore(*other, resource))
                return Stop::at(Stop::Step::Targets, u"%1 is already a target of %2."_s.arg(name, id.path()));
        }
    }
    return std::nullopt;
}

/// Whoever has a mnemonic can derive the keys of every service that uses it.
std::optional<Stop> Claims::clashOverMnemonic(const KmsSecret &resource) const
{
    const ObjectId mnemonic = m_mnemonics.targetsOf(resource.id).value(0);
    const KmsSecret *keeper = &resource;
    for (const ObjectId &id : m_mnemonics.sourcesOf(mnemonic)) {
        if (const auto other = m_resources.find(id); other && comesBefore(*other, *keeper))
            keeper = other.get();
    }
    if (keeper == &resource)
        return std::nullopt;
    return Stop::at(Stop::Step::Identity,
                    u"The mnemonic %1 is already that of %2. Name another in spec.mnemonicSecretRef."_s.arg(
                        mnemonic.path(), keeper->id.path()));
}

bool Claims::hasASay(const ObjectId &resource, const ObjectId &object) const
{
    return m_settings.allowsOtherNamespaces || resource.namespaceName == object.namespaceName;
}

} // namespace Pilothouse::Kms
