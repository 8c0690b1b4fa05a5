#pragma once

#include "controllers/dockercfg/objects/objects.h"
#include "core/base/async.h"
#include "core/objects/kinds.h"

namespace Pilothouse {
class Cluster;
}

namespace Pilothouse::Dockercfg {

/// An account, and every Secret that it names, that names it, or that those name in turn.
struct AccountSecrets
{
    [[nodiscard]] ObjectId secretId(const QString &name) const { return {secretKind, id.namespaceName, name}; }
    [[nodiscard]] bool exists(const QString &name) const;
    /// A name that is referred to and has not been sought yet; empty when there is none left.
    [[nodiscard]] QString nextToSeek() const;

    ObjectId id; ///< Of the account, or of a managed pull Secret that names none.
    AccountPtr account = {}; ///< Null if it does not exist.
    QStringList claimants = {}; ///< The Secrets that the stores have for this row.
    QSet<QString> sought = {};
    QMap<QString, PullPtr> pulls = {};
    QMap<QString, TokenPtr> tokens = {};
    QSet<QString> strangers = {}; ///< Secrets of any other type. Only the server knows of them.
    QHash<QString, QJsonObject> stored = {}; ///< The managed ones in full, if they were read from the server.
};

/// The same objects as the server has them now. Three watches never show one moment, so absence from a store proves
/// nothing.
Task<Result<AccountSecrets>> confirm(Cluster &cluster, AccountSecrets cached, StopToken stop);

} // namespace Pilothouse::Dockercfg
