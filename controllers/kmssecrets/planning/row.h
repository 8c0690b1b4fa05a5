#pragma once

#include "controllers/kmssecrets/objects/census.h"
#include "controllers/kmssecrets/objects/settings.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Kms {

inline const QString lastSyncLabel = u"Last sync"_s;
inline const QString nextSyncLabel = u"Next"_s;

/// What can be known of a resource without asking KMS.
struct Sighting
{
    QHash<ObjectId, Existence> objects = {}; ///< Its targets, credentials and CA.
    std::optional<QString> clash = {};
    std::optional<Error> refusal = {}; ///< Its host is not approved.
};

// All of these are pure.

/// The links, conditions and facts that every row has.
Decision rowOf(const KmsSecret &resource, State state, const QString &message, const Sighting &sighting = {});
/// The operator records only when a condition last changed.
Fact recordedSync(const KmsSecret &resource);
/// Names the targets that have gone since they were synced; empty if there is none.
QString lostTargets(const KmsSecret &resource, const Sighting &sighting);
/// No value if \a host is approved.
std::optional<Error> refusalOf(const QUrl &host, const Settings &settings);
/// The row as the cluster alone shows it, with no plan.
Decision describeUnchecked(const KmsSecret &resource, const Sighting &sighting);

QStringList columns();

} // namespace Pilothouse::Kms
