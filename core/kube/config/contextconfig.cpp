#include "core/kube/config/contextconfig.h"

#include "core/base/text.h"
#include "core/kube/config/proxy.h"

namespace Pilothouse {
namespace {

// Faults name fields and never their values, so that they are safe to show for a kubeconfig from a Secret.

QStringList pemFaults(const PemSource &pem, const QString &field)
{
    if (!pem.file.isEmpty() && !pem.data.isEmpty())
        return {u"%1 and %1-data are both set; keep one"_s.arg(field)};
    return {};
}

QStringList clusterFaults(const ContextConfig &config)
{
    const ClusterEntry &cluster = config.cluster;
    QStringList faults = pemFaults(cluster.authority, u"certificate-authority"_s);
    const QUrl &server = config.server;
    if (cluster.server.isEmpty())
        faults.append(u"its cluster has no server"_s);
    else if (!server.isValid() || server.host().isEmpty()
             || (server.scheme() != u"https" && server.scheme() != u"http"))
        faults.append(u"server is not an http or https URL"_s);
    if (cluster.skipTlsVerify && cluster.authority.isSet())
        faults.append(u"certificate-authority and insecure-skip-tls-verify are both set; keep one"_s);
    if (!cluster.proxyUrl.isEmpty() && !parseProxy(cluster.proxyUrl))
        faults.append(u"proxy-url is not an http, https or socks5 URL"_s);
    return faults;
}

QStringList execFaults(const ExecConfig &exec)
{
    static const QStringList modes{u"Never"_s, u"IfAvailable"_s, u"Always"_s};
    const bool isBeta = exec.apiVersion == u"client.authentication.k8s.io/v1beta1";
    QStringList faults;
    if (exec.command.isEmpty())
        faults.append(u"exec has no command"_s);
    if (!isBeta && exec.apiVersion != u"client.authentication.k8s.io/v1")
        faults.append(u"exec.apiVersion must be client.authentication.k8s.io/v1 or /v1beta1"_s);
    else if (!modes.contains(exec.interactiveMode) && !(isBeta && exec.interactiveMode.isEmpty()))
        faults.append(u"exec.interactiveMode must be Never, IfAvailable or Always"_s);
    return faults;
}

QStringList impersonationFaults(const Impersonation &as)
{
    QStringList faults;
    if (as.user.isEmpty() && as != Impersonation())
        faults.append(u"as-uid, as-groups and as-user-extra need as"_s);
    // Qt drops a header with a line break, which would make the request our own.
    QStringList values = as.groups + QStringList{as.user, as.uid};
    for (const QStringList &extra : as.extra)
        values += extra;
    if (const QString all = values.join(QString()); all.contains(u'\n') || all != printable(all))
        faults.append(u"an impersonation field holds a control character"_s);
    return faults;
}

QStringList userFaults(const UserEntry &user)
{
    QStringList faults = pemFaults(user.certificate, u"client-certificate"_s) + pemFaults(user.key, u"client-key"_s);
    if (user.certificate.isSet() && !user.key.isSet())
        faults.append(u"client-certificate needs client-key"_s);
    if (!user.token.isEmpty() && !(user.username.isEmpty() && user.password.isEmpty()))
        faults.append(u"token and username or password are both set; keep one"_s);
    if (user.exec && !user.authProvider.isEmpty())
        faults.append(u"exec and auth-provider are both set; keep one"_s);
    if (user.exec)
        faults += execFaults(*user.exec);
    return faults + impersonationFaults(user.impersonation);
}

QStringList localFields(const ContextConfig &config)
{
    const std::pair<bool, QString> uses[] = {
        {config.user.exec.has_value(), u"exec"_s},
        {!config.user.authProvider.isEmpty(), u"auth-provider"_s},
        {!config.user.tokenFile.isEmpty(), u"tokenFile"_s},
        {!config.user.certificate.file.isEmpty(), u"client-certificate"_s},
        {!config.user.key.file.isEmpty(), u"client-key"_s},
        {!config.cluster.authority.file.isEmpty(), u"certificate-authority"_s},
    };
    QStringList fields;
    for (const auto &[used, field] : uses) {
        if (used)
            fields.append(field);
    }
    return fields;
}

/// With no scheme it is plain HTTP, to which kubectl sends no credentials either.
QUrl serverOf(const ClusterEntry &cluster)
{
    const QUrl server(cluster.server.contains(u"://") ? cluster.server : u"http://"_s + cluster.server);
    return server.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
}

ContextConfig assemble(const Kubeconfig &kubeconfig, const QString &name)
{
    const ContextEntry context = kubeconfig.contexts.value(name);
    ContextConfig config;
    config.name = name;
    config.userName = context.user;
    config.namespaceName = context.namespaceName.isEmpty() ? u"default"_s : context.namespaceName;
    config.cluster = kubeconfig.clusters.value(context.cluster);
    config.user = kubeconfig.users.value(context.user);
    config.server = serverOf(config.cluster);
    return config;
}

Error unknownContext(const Kubeconfig &kubeconfig, const QString &name)
{
    const QStringList known = kubeconfig.contexts.keys();
    Error error{Error::Kind::BadInput, u"The kubeconfig has no context \"%1\"."_s.arg(name)};
    if (name.isEmpty())
        error.message = u"The kubeconfig has no current context."_s;
    for (const QString &fault : kubeconfig.faults)
        error.message += u"\nNot loaded: "_s + fault;

    if (known.isEmpty())
        error.advice = u"It defines no contexts; name another kubeconfig with --kubeconfig."_s;
    else if (const QString nearest = nearestName(name, known); !name.isEmpty() && !nearest.isEmpty())
        error.advice = u"Did you mean \"%1\"? Choose a context with --context."_s.arg(nearest);
    else
        error.advice = u"Choose one with --context. It has %1."_s.arg(listed(known, 10));
    return error;
}

} // namespace

Result<ContextConfig> ContextConfig::resolve(const Kubeconfig &kubeconfig, const QString &name)
{
    const QString chosen = name.isEmpty() ? kubeconfig.currentContext : name;
    if (chosen.isEmpty() || !kubeconfig.contexts.contains(chosen))
        return failure(unknownContext(kubeconfig, chosen));

    const ContextEntry context = kubeconfig.contexts.value(chosen);
    ContextConfig config = assemble(kubeconfig, chosen);
    config.kubectlFlags = context.kubectlFlags.isEmpty() ? QStringList(u"--context="_s + chosen) : context.kubectlFlags;
    QStringList faults = kubeconfig.clusters.contains(context.cluster)
                             ? clusterFaults(config)
                             : QStringList(u"its cluster \"%1\" is not defined"_s.arg(context.cluster));
    if (!context.user.isEmpty() && !kubeconfig.users.contains(context.user))
        faults.append(u"its user \"%1\" is not defined"_s.arg(context.user));
    faults += userFaults(config.user);
    for (const PemSource &pem : {config.cluster.authority, config.user.certificate, config.user.key}) {
        if (const auto loaded = pem.load(); !loaded)
            faults.append(loaded.error().message);
    }
    if (faults.isEmpty())
        return config;
    return failure(Error::Kind::BadInput,
                   u"The context \"%1\" cannot be used:\n- %2"_s.arg(chosen, faults.join(u"\n- ")),
                   u"Correct the kubeconfig, or choose another context."_s);
}

Result<ContextConfig> ContextConfig::fromUntrusted(const QByteArray &bytes)
{
    const auto kubeconfig = Kubeconfig::parse(bytes, u"not a kubeconfig"_s);
    if (!kubeconfig)
        return failure(kubeconfig.error());
    if (kubeconfig->contexts.isEmpty())
        return failure(Error::Kind::BadInput, u"it is empty or defines no context"_s);
    if (!kubeconfig->contexts.contains(kubeconfig->currentContext))
        return failure(Error::Kind::BadInput, u"its current-context is unset or not defined"_s);

    ContextConfig config = assemble(*kubeconfig, kubeconfig->currentContext);
    if (const QStringList fields = localFields(config); !fields.isEmpty()) {
        return failure(Error::Kind::Refused,
                       u"it uses %1, which would run a program or read a file on this machine; "
                       "only inline credentials are accepted"_s.arg(listed(fields, fields.size())));
    }
    if (const QStringList faults = clusterFaults(config) + userFaults(config.user); !faults.isEmpty())
        return failure(Error::Kind::BadInput, faults.join(u"; "));
    return config;
}

} // namespace Pilothouse
