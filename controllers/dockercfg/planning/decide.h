#pragma once

#include "controllers/dockercfg/planning/standing.h"
#include "core/runtime/running/controller.h"

namespace Pilothouse::Dockercfg {

/// The row that stands for the registry, while it is not known which URLs it has.
inline const ObjectId registryRow{{u"dockercfg"_s, u"Registry"_s}, {}, u"registry"_s};

QStringList columns();

/// What the page shows of an account, beyond its row.
struct Outlook
{
    Standing standing;
    Plan rotation; ///< Empty if there is nothing to replace.
    bool hasStaleUrls = false; ///< In any of its pull Secrets.
};

struct Verdict : Outlook
{
    Decision decision;
};

/// One function stands for OpenShift's four controllers: it looks at what exists, never at the event that woke it, so
/// a deletion that was missed is repaired like one that was seen.
Verdict decide(const AccountSecrets &secrets, const RegistryState &registry);

/// No value while enough is known.
std::optional<Decision> decideOnRegistry(const UrlSet &urls);

/// Whether a verdict that was reached from the stores must be reached again from the server.
bool needsConfirming(const Verdict &verdict);

} // namespace Pilothouse::Dockercfg
