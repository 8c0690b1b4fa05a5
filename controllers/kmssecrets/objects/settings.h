#pragma once

#include "core/base/result.h"

#include <QUrl>

namespace Pilothouse::Kms {

/// The base URL of a KMS, without a trailing "/" or "/api". Approvals are for exactly this.
/// One that only we cannot use is Refused.
Result<QUrl> normalisedHost(const QString &text);

/// Sends what is meant for one address to another, such as a local port-forward.
struct Route
{
    /// "FROM=TO". Each is HOST[:PORT] or a URL, and TO has a port.
    static std::optional<Route> parse(const QString &text);
    /// For a host that resolves only inside a cluster: a route to this machine.
    static std::optional<Route> suggestedFor(const QUrl &host);

    [[nodiscard]] bool isFor(const QUrl &host) const;
    [[nodiscard]] QString text() const;
    /// Opens a suggested route.
    [[nodiscard]] QString portForwardCommand(const QString &context) const;

    QUrl from;
    QUrl to;
};

struct Settings
{
    [[nodiscard]] std::optional<Route> routeFor(const QUrl &host) const;
    /// No value if another route is in force.
    [[nodiscard]] std::optional<Route> unconfirmedRouteFor(const QUrl &host) const;
    /// The suggested route, to the user's own local port if they have chosen one.
    [[nodiscard]] std::optional<Route> routeInto(const QUrl &host) const;

    QList<QUrl> allowedHosts = {};
    QList<Route> routes = {};
    /// Stored for no cluster in particular. They are offered, and never used.
    QList<QUrl> unconfirmedHosts = {};
    QList<Route> unconfirmedRoutes = {};
    QString fallbackHost = {}; ///< For a resource that names none, in a cluster that names none.
    QString mnemonicNamespace = u"hanzo"_s; ///< Empty for each resource's own.
    bool allowsOtherNamespaces = false;
    bool hasOrgInUrls = true;
};

} // namespace Pilothouse::Kms
