#pragma once

#include "core/base/result.h"

#include <QJsonValue>
#include <QMap>
#include <QProcessEnvironment>

#include <optional>

namespace Pilothouse {

/// PEM text, given inline or as a path. A path is already absolute.
struct PemSource
{
    QString file;
    QByteArray data;

    [[nodiscard]] bool isSet() const { return !file.isEmpty() || !data.isEmpty(); }
    [[nodiscard]] Result<QByteArray> load() const;
    bool operator==(const PemSource &) const = default;
};

struct ClusterEntry
{
    QString server;
    PemSource authority;
    QString tlsServerName;
    bool skipTlsVerify = false;
    QString proxyUrl;
    bool disableCompression = false;
    QJsonValue execExtension; ///< Opaque; handed to the credential plugin.

    bool operator==(const ClusterEntry &) const = default;
};

struct ExecConfig
{
    QString command;
    QStringList args;
    QList<std::pair<QString, QString>> env;
    QString apiVersion;
    QString installHint;
    bool provideClusterInfo = false;
    QString interactiveMode;

    bool operator==(const ExecConfig &) const = default;
};

struct Impersonation
{
    QString user;
    QString uid;
    QStringList groups;
    QMap<QString, QStringList> extra;

    bool operator==(const Impersonation &) const = default;
};

struct UserEntry
{
    PemSource certificate;
    PemSource key;
    QString token;
    QString tokenFile;
    QString username;
    QString password;
    Impersonation impersonation;
    std::optional<ExecConfig> exec;
    QString authProvider;
    QString idToken; ///< From the oidc auth provider.

    bool operator==(const UserEntry &) const = default;
};

struct ContextEntry
{
    QString cluster;
    QString user;
    QString namespaceName;
    /// How kubectl is told of it, if its name is not enough.
    QStringList kubectlFlags = {};

    bool operator==(const ContextEntry &) const = default;
};

/// The kubeconfig files to read, in the order in which kubectl merges them.
struct KubeconfigSource
{
    /// \a flag is the value of --kubeconfig, if any.
    static KubeconfigSource locate(const QString &flag, const QProcessEnvironment &environment);

    QStringList files;
    bool mustExist = false;
    /// These share no names with the others, and their contexts are called "NAME (FILE)".
    QStringList separateFiles = {};
};

/// The Error::reason when there is no file at all.
inline const QString noKubeconfig = u"NoKubeconfig"_s;

/// One or more kubeconfig files, merged. Nothing here is validated until a context is chosen.
struct Kubeconfig
{
    /// \a origin names the bytes in messages; relative paths resolve against its folder.
    static Result<Kubeconfig> parse(const QByteArray &bytes, const QString &origin);
    /// A bad file is listed in \c faults while the others load. Fails only if no file could be used.
    static Result<Kubeconfig> load(const KubeconfigSource &source);

    /// What the user should know of the names that a context relies on; empty if none is shadowed.
    [[nodiscard]] QStringList shadowsOn(const QString &context) const;

    QMap<QString, ClusterEntry> clusters;
    QMap<QString, UserEntry> users;
    QMap<QString, ContextEntry> contexts;
    QString currentContext;
    QStringList faults;
    /// For each name that a later file defines differently, such as "user admin": which file wins over which.
    QMap<QString, QString> shadowed;

    bool operator==(const Kubeconfig &) const = default;
};

} // namespace Pilothouse
