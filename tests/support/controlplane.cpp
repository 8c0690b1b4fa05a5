#include "tests/support/controlplane.h"

#include "tests/support/testing.h"

#include <QUuid>

#include <csignal>
#include <sys/prctl.h>

namespace {

constexpr int startTimeout = 200'000;
const QString projectFolder = QStringLiteral(PILOTHOUSE_SOURCE_DIR);
const QString upstreamCrds = projectFolder + "/../shared/data/crds/kubermatic.k8c.io_";

const QByteArray auditPolicy = R"(
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Request
  users: [operator, tenant, viewer]
  resources: [{group: kubermatic.k8c.io, resources: [seeds/status]}]
- level: Metadata
  users: [operator, tenant, viewer]
)";

} // namespace

ControlPlane::ControlPlane(Controllers controllers)
{
    const QString tokens = "%1,operator,1,system:masters\n%2,tenant,2\n%3,viewer,3\n";
    writeFile(m_folder.filePath("tokens.csv"),
              tokens.arg(tokenOf("operator"), tokenOf("tenant"), tokenOf("viewer")).toUtf8());
    writeFile(m_folder.filePath("audit-policy.yaml"), auditPolicy);
    m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); }); // In case the test crashes.
    m_process.start(projectFolder + "/scripts/control-plane",
                    {m_folder.path(), controllers == Controllers::None ? "--no-controllers" : ""});
}

ControlPlane::~ControlPlane()
{
    m_process.terminate();
    m_process.waitForFinished();
}

QString ControlPlane::file(const QString &name)
{
    if (!std::exchange(m_isReady, true) && !m_process.canReadLine() && !m_process.waitForReadyRead(startTimeout))
        qFatal("The control plane did not start. scripts/test installs its programs and puts them on PATH.");
    return m_folder.filePath(name);
}

QUrl ControlPlane::server()
{
    return adminConfig().server;
}

void ControlPlane::restartApiServer()
{
    m_process.readAll();
    kill(static_cast<pid_t>(m_process.processId()), SIGUSR1);
    if (!m_process.waitForReadyRead(startTimeout))
        qFatal("The API server did not start again.");
}

QString ControlPlane::tokenOf(const QString &user)
{
    static const QString secret = QUuid::createUuid().toString(QUuid::Id128);
    return user + '-' + secret;
}

QByteArray ControlPlane::kubeconfigFor(const QString &user, const QUrl &through)
{
    const QString text = R"(current-context: test
contexts: [{name: test, context: {cluster: test, user: test}}]
clusters: [{name: test, cluster: {server: "%1", certificate-authority-data: %2}}]
users: [{name: test, user: {token: %3}}]
)";
    const QString authority = contentsOf(file("ca.crt")).toBase64();
    return text.arg((through.isEmpty() ? server() : through).toString(), authority, tokenOf(user)).toUtf8();
}

ContextConfig ControlPlane::configFor(const QString &user, const QUrl &through)
{
    return ContextConfig::fromUntrusted(kubeconfigFor(user, through)).value();
}

ContextConfig ControlPlane::adminConfig()
{
    return ContextConfig::fromUntrusted(contentsOf(file("kubeconfig"))).value();
}

QByteArray ControlPlane::kubectl(const QString &command, const QString &input)
{
    return run("kubectl", QProcess::splitCommand(command), input);
}

QJsonObject ControlPlane::get(const QString &what)
{
    return QJsonDocument::fromJson(kubectl("get -o json --ignore-not-found " + what)).object();
}

void ControlPlane::apply(const QString &manifests)
{
    kubectl("apply --server-side --force-conflicts --validate=false -f -", manifests);
}

void ControlPlane::patch(const QString &what, const QString &patch)
{
    kubectl("patch --type=merge --patch-file=/dev/stdin " + what, patch);
}

void ControlPlane::grant(const QString &user, const QString &verbs, const QString &resources,
                         const QString &namespaceName)
{
    const QString name = "grant-" + QUuid::createUuid().toString(QUuid::Id128);
    const QString role = R"({apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %1},
        rules: [{apiGroups: ["*"], verbs: [%2], resources: [%3]}]})";
    apply("---\n" + role.arg(name, verbs, resources));
    const QString scope = namespaceName.isEmpty() ? QString() : "-n " + namespaceName;
    const QString binding = namespaceName.isEmpty() ? "clusterrolebinding" : "rolebinding";
    kubectl(u"create %1 %2 --clusterrole=%2 --user=%3 %4"_s.arg(binding, name, user, scope));
    kubectl(u"label %1 %2 granted=by-test %3"_s.arg(binding, name, scope));
}

void ControlPlane::installKubermaticCrds()
{
    if (hasRealKubermaticCrds())
        apply(contentsOf(upstreamCrds + "seeds.yaml") + "\n---\n" + contentsOf(upstreamCrds + "clusters.yaml"));
    else
        apply(contentsOf(projectFolder + "/resources/sandbox/kubermatic-crds.yaml"));
    // The second wait alone fails on a CRD so new that it has no conditions yet.
    kubectl("wait --for=jsonpath={.status.acceptedNames.listKind} --timeout=120s crd --all");
    kubectl("wait --for=condition=Established --timeout=120s crd --all");
}

bool ControlPlane::hasRealKubermaticCrds()
{
    return QFile::exists(upstreamCrds + "seeds.yaml");
}

void ControlPlane::loadSample()
{
    run(projectFolder + "/scripts/lib/load-sample", {}, {});
}

void ControlPlane::publish(const QString &repository, const QString &name)
{
    run(projectFolder + "/scripts/lib/publish-artifact", {repository, name}, {});
}

QList<AuditEntry> ControlPlane::audit()
{
    // A request is logged just after its answer is sent. By the time that a later one has come and gone, it is there.
    kubectl("get --raw /livez/ping");
    QList<AuditEntry> entries;
    for (const QByteArray &line : contentsOf(file("audit.log")).sliced(m_auditStart).split('\n')) {
        const QJsonDocument event = QJsonDocument::fromJson(line);
        // A watch is logged when it starts and again when it ends.
        if (event.isNull() || (event[u"verb"] == "watch" && event[u"stage"] != "ResponseStarted"))
            continue;
        entries.append({event[u"verb"].toString(), event[u"requestURI"].toString(),
                        event[u"objectRef"][u"resource"].toString(), event[u"objectRef"][u"name"].toString(),
                        event[u"responseStatus"][u"code"].toInt(), event[u"requestObject"].toObject()});
    }
    return entries;
}

QStringList ControlPlane::writes()
{
    QStringList writes;
    for (const AuditEntry &entry : audit()) {
        const bool reads = entry.verb == "get" || entry.verb == "list" || entry.verb == "watch";
        if (!reads && !entry.resource.startsWith("selfsubject") && !entry.uri.contains("dryRun=All"))
            writes.append(u"%1 %2/%3"_s.arg(entry.verb, entry.resource, entry.name));
    }
    return writes;
}

void ControlPlane::forgetAudit()
{
    kubectl("get --raw /livez/ping");
    m_auditStart = contentsOf(file("audit.log")).size();
}

QByteArray ControlPlane::run(const QString &program, const QStringList &arguments, const QString &input)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("KUBECONFIG", file("kubeconfig"));
    environment.insert("KUBECACHEDIR", file("cache"));
    environment.insert("KUBERC", "off");
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(program, arguments);
    process.write(input.toUtf8());
    process.closeWriteChannel();
    if (!process.waitForFinished(startTimeout) || process.exitCode() != 0)
        qFatal().noquote() << program << arguments.join(' ') << "failed:" << process.readAllStandardError();
    return process.readAllStandardOutput();
}
