#pragma once

#include "controllers/pods/consul/consulclient.h"
#include "controllers/pods/mesh/entry.h"

namespace Pilothouse::Consul {

struct Login
{
    bool operator==(const Login &) const = default;

    ObjectId pod;
    QString uid; ///< Often empty.
};

/// The pod that a token's description says it was made for. No value if it names none, or not in full.
std::optional<Login> parseLogin(const QString &description);

/// The tokens that pods got from the auth method; if none is known, from any, as long as they name their pod's UID.
Task<Result<Registrations>> readTokens(Client &client, Settings settings, Api api, StopToken stop);
/// One that is already gone counts as deleted.
Task<Result<>> deleteToken(Client &client, ObjectId token, Settings settings, WritePermit permit, StopToken stop);

} // namespace Pilothouse::Consul
