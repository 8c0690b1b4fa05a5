#pragma once

#include <QString>

namespace Pilothouse::Dockercfg {

/// "builder-dockercfg-". A long name is cut and hashed as OpenShift does it, so that each knows the other's Secrets.
QString pullPrefix(const QString &account);
/// "builder-token-", likewise.
QString tokenPrefix(const QString &account);

QString randomTokenName(const QString &account);
/// Takes its randomness from the token's UID, so that a write which is repeated cannot make a second pull Secret.
QString pullNameFor(const QString &account, const QString &tokenUid);

} // namespace Pilothouse::Dockercfg
