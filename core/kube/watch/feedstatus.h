#pragma once

#include "core/base/result.h"

#include <QDateTime>

namespace Pilothouse {

/// How far the data from a watch can be trusted.
struct FeedStatus
{
    enum class State {
        Loading,
        Live,
        Stale, ///< It was live, and the connection is lost.
        Unreachable, ///< It has never loaded.
        Forbidden,
        NotInstalled,
        SignedOut,
    };

    /// Of data that needs every one of \a parts.
    static FeedStatus ofAll(const QList<FeedStatus> &parts);

    State state = State::Loading;
    Error error = {};
    QDateTime staleSince = {};
    QString whyPolled = {}; ///< If not empty, why it is listed at intervals and not watched.
    QStringList limitedTo = {}; ///< If not empty, the only namespaces that we may see.
    QStringList unreadKinds = {}; ///< What a page has to do without.

    [[nodiscard]] bool isLive() const { return state == State::Live; }
    [[nodiscard]] bool isLoading() const { return state == State::Loading; }
    [[nodiscard]] bool isPolled() const { return !whyPolled.isEmpty(); }
    [[nodiscard]] bool sees(const QString &namespaceName) const
    {
        return limitedTo.isEmpty() || limitedTo.contains(namespaceName);
    }
    /// Whether an object's absence from that namespace means that it does not exist.
    [[nodiscard]] bool provesAbsenceIn(const QString &namespaceName) const
    {
        const bool hasListed = state == State::Live || state == State::Stale;
        return state == State::NotInstalled || (hasListed && sees(namespaceName));
    }

    bool operator==(const FeedStatus &) const = default;
};

} // namespace Pilothouse
