#include "core/kube/signin/execplugin.h"

#include "core/base/text.h"
#include "core/objects/object.h"

#include <QJsonDocument>
#include <QProcess>

namespace Pilothouse {
namespace {

constexpr qint64 maxOutput = qint64(1) << 20;
constexpr qsizetype keptMessageLength = 2000;

QJsonObject clusterInfo(const ClusterEntry &cluster)
{
    QJsonObject info{{u"server"_s, cluster.server}, {u"config"_s, cluster.execExtension}};
    if (!cluster.tlsServerName.isEmpty())
        info[u"tls-server-name"] = cluster.tlsServerName;
    if (cluster.skipTlsVerify)
        info[u"insecure-skip-tls-verify"] = true;
    if (const QByteArray authority = cluster.authority.load().value_or(QByteArray()); !authority.isEmpty())
        info[u"certificate-authority-data"] = QString::fromLatin1(authority.toBase64());
    if (!cluster.proxyUrl.isEmpty())
        info[u"proxy-url"] = cluster.proxyUrl;
    if (cluster.disableCompression)
        info[u"disable-compression"] = true;
    return info;
}

QProcessEnvironment environmentFor(const ExecRun &run, bool interactive)
{
    QJsonObject spec{{u"interactive"_s, interactive}};
    if (run.plugin.provideClusterInfo)
        spec[u"cluster"] = clusterInfo(run.cluster);
    const QJsonObject info{
        {u"apiVersion"_s, run.plugin.apiVersion}, {u"kind"_s, u"ExecCredential"_s}, {u"spec"_s, spec}};

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto &[name, value] : run.plugin.env)
        environment.insert(name, value);
    environment.insert(u"KUBERNETES_EXEC_INFO"_s,
                       QString::fromUtf8(QJsonDocument(info).toJson(QJsonDocument::Compact)));
    return environment;
}

const QString usualAdvice = u"Check that kubectl can sign in with this context, then sign in again."_s;

std::unexpected<Error> pluginFailure(const ExecConfig &plugin, const QString &problem, const QString &advice = {})
{
    return failure(Error::Kind::SignedOut, u"The credential plugin %1 %2"_s.arg(plugin.command, problem),
                   advice.isEmpty() ? usualAdvice : advice);
}

Result<Credentials> parseOutput(const ExecConfig &plugin, const QByteArray &output)
{
    const QJsonDocument reply = QJsonDocument::fromJson(output);
    if (reply[u"kind"] != "ExecCredential"_L1 || reply[u"apiVersion"] != plugin.apiVersion)
        return pluginFailure(plugin, u"did not print an ExecCredential of %1."_s.arg(plugin.apiVersion));

    const QJsonValue status = reply[u"status"];
    Credentials credentials;
    if (const QString token = status[u"token"].toString().trimmed(); !token.isEmpty())
        credentials.authorization = "Bearer " + token.toUtf8();
    credentials.certificatePem = status[u"clientCertificateData"].toString().toUtf8();
    credentials.keyPem = status[u"clientKeyData"].toString().toUtf8();
    credentials.expiry = timeFromJson(status[u"expirationTimestamp"]);
    if (credentials.certificatePem.isEmpty() != credentials.keyPem.isEmpty())
        return pluginFailure(plugin, u"printed only one of a certificate and its key."_s);
    if (credentials.authorization.isEmpty() && credentials.keyPem.isEmpty())
        return pluginFailure(plugin, u"printed neither a token nor a certificate."_s);
    return credentials;
}

} // namespace

Task<Result<Credentials>> runExecPlugin(ExecRun run, StopToken stop)
{
    const ExecConfig &plugin = run.plugin;
    const bool interactive = run.hasTerminal && plugin.interactiveMode != u"Never";
    if (plugin.interactiveMode == u"Always" && !interactive) {
        co_return pluginFailure(plugin, u"needs a terminal (interactiveMode: Always), and there is none."_s,
                                u"Sign in once with kubectl, and set interactiveMode to IfAvailable."_s);
    }

    QString messages;
    QProcess process;
    process.setProcessEnvironment(environmentFor(run, interactive));
    if (interactive)
        process.setInputChannelMode(QProcess::ForwardedInputChannel);
    else
        process.setStandardInputFile(QProcess::nullDevice());

    Wakeup ended(std::move(stop));
    ended.wakeOn(&process, &QProcess::finished);
    ended.wakeOn(&process, &QProcess::errorOccurred);
    QObject::connect(&process, &QProcess::readyReadStandardError, ended.context(), [&] {
        const QString text = printable(QString::fromUtf8(process.readAllStandardError()));
        messages = (messages + text).right(keptMessageLength);
        run.onMessage(text);
    });
    QObject::connect(&process, &QProcess::readyReadStandardOutput, ended.context(), [&process] {
        if (process.bytesAvailable() > maxOutput)
            process.kill();
    });
    process.start(plugin.command, plugin.args);

    if (!co_await ended) {
        process.kill();
        process.waitForFinished(); // Only reaps what was just killed.
        co_return cancelled();
    }
    if (process.error() == QProcess::FailedToStart) {
        const QString hint = printable(plugin.installHint).trimmed();
        const QString folders =
            plugin.command.contains(u'/') ? QString() : u" PATH is %1."_s.arg(qEnvironmentVariable("PATH"));
        co_return pluginFailure(plugin, u"was not found or cannot be run."_s + folders,
                                hint.isEmpty() ? u"Install it, or add its folder to PATH or to --plugin-path."_s
                                               : hint);
    }
    if (process.bytesAvailable() > maxOutput)
        co_return pluginFailure(plugin, u"printed more than 1 MiB."_s);
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        // Its own words may hold a code or a token. As advice they are shown, and reach neither log nor journal.
        const QString advice = u"%1\n%2"_s.arg(messages.trimmed(), usualAdvice).trimmed();
        co_return pluginFailure(plugin, u"failed with status %1."_s.arg(process.exitCode()), advice);
    }
    co_return parseOutput(plugin, process.readAllStandardOutput());
}

} // namespace Pilothouse
