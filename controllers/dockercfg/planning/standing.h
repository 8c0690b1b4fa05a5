#pragma once

#include "controllers/dockercfg/planning/inventory.h"
#include "controllers/dockercfg/planning/registry.h"
#include "core/graph/state.h"

namespace Pilothouse::Dockercfg {

/// What a decision depends on, beyond the account's own objects.
struct RegistryState
{
    UrlSet urls;
    bool observesOnly = false;
    bool isRegistryDisabled = false;
    QDateTime now = {};
};

/// How far an account is from a pull Secret that works.
struct Standing
{
    enum class Kind {
        NotApplicable,
        Unknown,
        Missing,
        WaitingForToken,
        Dangling,
        Unmanaged,
        Unlisted,
        Ready,
        StaleUrls,
        Unreadable,
        WrongPassword,
        TokenMissing,
        TokenInvalidated,
        BoundWaiting,
        BoundValid,
        RenewalDue,
        Expired,
    };

    /// Where the chain from the account, through its token, to its pull Secret is broken.
    enum class Break { None, Account, Token, Pull };

    static Standing of(const AccountSecrets &secrets, const Inventory &inventory, const RegistryState &registry);

    [[nodiscard]] QString name() const;
    /// As long as there is no plan.
    [[nodiscard]] State state() const;
    [[nodiscard]] Break brokenAt() const;

    Kind kind = Kind::Missing;
    QString message = {};
    QString pullName = {};
    QString tokenName = {};
    PullPtr pull = {};
};

} // namespace Pilothouse::Dockercfg
