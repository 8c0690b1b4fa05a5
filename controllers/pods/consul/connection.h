#pragma once

#include "controllers/pods/mesh/settings.h"
#include "core/kube/config/contextconfig.h"
#include "core/kube/signin/credentials.h"

namespace Pilothouse::Consul {

/// How to reach Consul. What is left empty comes from the variables that Consul's own tools read.
struct Connection
{
    /// The address of the \a flags, else the \a saved one, else that of the \a environment; with the credentials of
    /// the flags, and of each other source that is about the same Consul.
    static Connection choose(const Connection &flags, const Connection &saved, const QProcessEnvironment &environment);

    [[nodiscard]] Result<ContextConfig> server() const;
    /// Read each time, since an agent may renew the files.
    [[nodiscard]] Result<Credentials> credentials() const;
    /// Fit to be shown and stored: the address as a URL, if it is one, with no user, password or query.
    [[nodiscard]] QString url() const;

    QString address = {}; ///< Never from the environment here. With none, no Consul is contacted.
    std::optional<Api> api = {}; ///< No value to ask the server.
    QString tokenFile = {};
    QString authorityFile = {};
    QString certificateFile = {};
    QString keyFile = {};
    QString tlsServerName = {};
    QProcessEnvironment environment = {};
    std::optional<Error> refusal = {}; ///< The sources disagree, so no Consul is contacted.
    QString withheld = {}; ///< Which credentials are not used, and why.
};

} // namespace Pilothouse::Consul
