#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/testing.h"

#include <csignal>
#include <sys/prctl.h>

/// A real Consul with ACLs on. Fixtures go in and out through curl, so that they owe nothing to the code under test.
class ConsulAgent
{
public:
    explicit ConsulAgent(ControlPlane &plane)
        : m_plane(plane)
    {
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
        m_process.start(PILOTHOUSE_SOURCE_DIR "/scripts/lib/consul-agent", {plane.file({})});
        if (!m_process.waitForReadyRead(2 * waitLimit))
            qFatal("Consul did not start. scripts/test installs it and puts it on PATH.");
        const QStringList urls = QString(m_process.readLine()).trimmed().split(' ');
        url = urls.first();
        secureUrl = urls.last();
        token = contentsOf(plane.file("consul-token")).trimmed();
    }

    ~ConsulAgent() { stop(); }
    Q_DISABLE_COPY_MOVE(ConsulAgent)

    void stop()
    {
        m_process.terminate();
        m_process.waitForFinished();
    }

    /// \a body is YAML. It ends the test program if Consul refuses.
    QJsonValue call(const QString &method, const QString &path, const QString &body = {}) const
    {
        QProcess curl;
        curl.start("curl", {"--disable", "--silent", "--fail-with-body", "--noproxy", "*", "--request", method,
                            "--header", "X-Consul-Token: " + token, "--data-binary", "@-", url + "/v1/" + path});
        curl.write(body.isEmpty() ? QByteArray() : QJsonDocument(yaml(body)).toJson());
        curl.closeWriteChannel();
        if (!curl.waitForFinished(waitLimit) || curl.exitCode() != 0)
            qFatal().noquote() << method << path << "failed:" << curl.readAll();
        return QJsonDocument::fromJson('[' + curl.readAll() + ']')[0];
    }

    /// "node/id status" for each service on a synthetic node, sorted.
    [[nodiscard]] QStringList instances() const
    {
        QStringList found;
        for (const QString &node : nodes()) {
            QMap<QString, QString> statuses;
            for (const QJsonValue check : call("GET", "health/node/" + node).toArray())
                statuses[check["ServiceID"].toString()] = check["Status"].toString();
            for (const QJsonValue service : call("GET", "catalog/node-services/" + node)["Services"].toArray())
                found.append(node + '/' + service["ID"].toString() + ' ' + statuses.value(service["ID"].toString()));
        }
        found.sort();
        return found;
    }

    [[nodiscard]] QStringList nodes() const
    {
        QStringList names;
        for (const QJsonValue node : call("GET", "catalog/nodes?node-meta=synthetic-node:true").toArray())
            names.append(node["Node"].toString());
        return names;
    }

    [[nodiscard]] QJsonValue service(const QString &node, const QString &id) const
    {
        return call("GET", "catalog/node/" + node)["Services"][id];
    }

    /// As a pod that has gone would have left it.
    void addOrphan(const QString &node, const QString &address, const QString &pod, const QString &uid = "gone",
                   const QString &more = {}) const
    {
        const QString text = R"({Node: %1, Address: %2, NodeMeta: {synthetic-node: "true"}, Service: {ID: %4-web,
            Service: web, Meta: {k8s-namespace: %3, pod-name: %4, pod-uid: %5, managed-by: consul-k8s-endpoints-controller}, %6}})";
        call("PUT", "catalog/register",
             text.arg(node, address, pod.section('/', 0, 0), pod.section('/', 1), uid, more));
    }

    /// The auth method "k8s", which asks the real API server about each login.
    void trustCluster()
    {
        m_plane.apply("---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: consul, namespace: default}}");
        m_plane.grant("system:serviceaccount:default:consul", "get,create", "serviceaccounts,tokenreviews");
        const QString config =
            "{Name: k8s, Type: kubernetes, Config: {Host: '%1', CACert: \"%2\", ServiceAccountJWT: %3}}";
        call("PUT", "acl/auth-method",
             config.arg(m_plane.server().toString(), contentsOf(m_plane.file("ca.crt")).replace("\n", "\\n"),
                        m_plane.kubectl("create token consul")));
        call("PUT", "acl/binding-rule", "{AuthMethod: k8s, BindType: service, BindName: web}");
    }

    /// As a sidecar does. Returns the token's accessor.
    [[nodiscard]] QString logIn(const QString &pod, const QString &uid) const
    {
        const QString bearer = m_plane.kubectl("create token consul");
        const QString meta = "pod: " + pod + (uid.isEmpty() ? "" : ", pod-uid: " + uid);
        return call("POST", "acl/login",
                    "{AuthMethod: k8s, BearerToken: " + bearer + ", Meta: {" + meta + "}}")["AccessorID"]
            .toString();
    }

    [[nodiscard]] bool hasToken(const QString &accessor) const
    {
        return QJsonDocument(call("GET", "acl/tokens").toArray()).toJson().contains(accessor.toUtf8());
    }

    QString url;
    QString secureUrl; ///< It asks for a client certificate, of the control plane's CA.
    QString token;

private:
    ControlPlane &m_plane;
    QProcess m_process;
};
