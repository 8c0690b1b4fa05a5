#pragma once

#include "controllers/kustomizations/specs/options.h"
#include "core/base/async.h"

#include <QHostAddress>
#include <QUrl>

// A repository is not trusted, and neither is a server that it names. Every address of theirs comes through here.

namespace Pilothouse::Flux {

/// Each is "FROM=TO". TO may also be a folder.
Result<TextMap> parseMirrors(const QStringList &assignments);

/// \a address with its longest prefix replaced. No value if no mirror is for it.
std::optional<QUrl> mirrored(const QString &address, const TextMap &mirrors);

/// Why \a url must not be fetched, as far as its text tells: it is a local file, or link-local.
std::optional<Error> refusalOf(const QUrl &url);
/// Where a cloud keeps a machine's credentials, among other things.
bool isLinkLocal(const QHostAddress &address);
bool isLoopback(const QUrl &url);
bool haveSameOrigin(const QUrl &left, const QUrl &right);

/// Where to go for \a address: to its mirror, or to itself once its text and what its host resolves to are allowed.
Task<Result<QUrl>> routeTo(QString address, TextMap mirrors, StopToken stop);

} // namespace Pilothouse::Flux
