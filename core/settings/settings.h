#pragma once

#include "core/kube/config/contextconfig.h"
#include "core/settings/preferences.h"
#include "core/settings/tunable.h"

#include <QJsonObject>

namespace Pilothouse {

/// A server that stays unlocked for one identity.
struct Unlock
{
    QString server;
    QString identity;
    QString fingerprint; ///< Tells apart clusters that are reached at one address, as through a tunnel.

    bool operator==(const Unlock &) const = default;
};

/// How a repository was last opened in the window. All paths are absolute.
struct RecentRepository
{
    QString folder;
    QString entry;
    QString root; ///< Empty if it is the top.
    QStringList sources; ///< As --source takes them.
};

/// Options that hold for one context only. A context that comes to name another server loses them.
struct ContextOptions
{
    QString context;
    QString server;
    TunableValues options = {};
};

/// A cluster, whatever its context is called.
struct ClusterKey
{
    static ClusterKey of(const ContextConfig &config);
    bool operator==(const ClusterKey &) const = default;

    QString server;
    QString fingerprint; ///< Tells apart clusters that are reached at one address, as through a tunnel.
};

/// The approvals that were given on one cluster.
struct ClusterOptions
{
    ClusterKey cluster;
    TunableValues options = {};
};

/// What the user has stored, in $XDG_CONFIG_HOME/pilothouse/settings.json. docs/reference/files.md has the format.
struct Settings
{
    static constexpr int formatVersion = 1;

    static QString defaultPath();
    /// A file that does not exist gives the defaults. One that is damaged, or from a newer release, is an error.
    static Result<Settings> load(const QString &path, const QList<Tunable> &tunables);
    /// Applies \a change to the file as it is now, since another window may have written it. Keys that we do not know
    /// are kept, and a file that cannot be read is left alone.
    static Result<> update(const QString &path, const std::function<void(Settings &)> &change);

    [[nodiscard]] TunableValues ownOptionsOf(const ContextConfig &config) const;
    /// The context's own, over the general ones. General approvals come under their unconfirmedName().
    [[nodiscard]] TunableValues optionsFor(const ContextConfig &config, const QList<Tunable> &tunables) const;
    void setOptionsFor(const ContextConfig &config, const TunableValues &changed);
    /// Adds \a value to an option whose reach is one cluster.
    void approve(const ClusterKey &cluster, const QString &name, const QString &value);

    Appearance appearance = Appearance::System;
    Preferences window;
    QList<Unlock> unlocks;
    QList<RecentRepository> repositories; ///< The latest first.
    /// Defaults for command-line options, by the option's name.
    TunableValues options;
    QList<ContextOptions> contexts;
    QList<ClusterOptions> clusters;
    /// A sentence for each name in the file that has no effect, and is or may be misspelt.
    QStringList warnings;
};

/// $XDG_STATE_HOME/pilothouse, where the journal and the log are.
QString stateFolder();
QString logFileIn(const QString &stateFolder);
/// $XDG_CACHE_HOME/pilothouse/renders.
QString renderCacheFolder();
QString sourceCacheFolder();

} // namespace Pilothouse
