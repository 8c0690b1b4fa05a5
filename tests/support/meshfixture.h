#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/testing.h"

/// A fresh namespace, with pods as Consul's webhook and kubelet would leave them. "@" stands for Consul's key prefix.
class MeshFixture
{
public:
    struct Pod
    {
        QString name = "foo";
        QString annotations = {};
        QString containers =
            "{name: web, image: i, ports: [{name: public, containerPort: 80}, {name: admin, containerPort: 8080}]}";
        QString node = "n1";
        QString status = "podIP: 10.0.0.1, conditions: [{type: Ready, status: 'True'}]";
        QString mark = "@mesh-inject-status: injected";
    };

    static inline const QString v1Mark = "@connect-inject-status: injected, @consul-k8s-version: v1.9.0";

    explicit MeshFixture(ControlPlane &plane)
        : m_plane(plane)
    {
        static int count = 0;
        home = u"space-%1"_s.arg(++count);
        plane.apply("---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + home
                    + "}}\n"
                      "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: foo, namespace: "
                    + home + "}}");
    }

    static QString expanded(QString text) { return text.replace('@', "consul.hashicorp.com/"); }

    QByteArray kubectl(const QString &command) const { return m_plane.kubectl("-n " + home + " " + expanded(command)); }
    [[nodiscard]] QString uidOf(const QString &pod) const
    {
        return kubectl("get -o jsonpath={.metadata.uid} pod/" + pod);
    }
    void remove(const QString &pod) const { kubectl("delete --grace-period=0 --force pod/" + pod); }

    /// The node "n7" has the address 192.0.2.7.
    void add(const Pod &pod) const
    {
        const QString text =
            "---\n{apiVersion: v1, kind: Pod, metadata: {name: %1, namespace: %2, annotations: {%3}, labels: "
            "{app: web, @connect-inject-managed-by: consul-k8s-endpoints-controller}}, "
            "spec: {serviceAccountName: foo, nodeName: %4, containers: [%5]}}";
        m_plane.apply(expanded(text.arg(pod.name, home, pod.mark + ", " + pod.annotations, pod.node, pod.containers)));
        setStatus(pod.name, "hostIP: 192.0.2." + pod.node.sliced(1) + ", " + pod.status);
    }

    void setStatus(const QString &pod, const QString &status) const
    {
        m_plane.patch("-n " + home + " pod/" + pod + " --subresource=status", "status: {" + status + "}");
    }

    /// It selects every pod, and kube-controller-manager writes its Endpoints.
    void addService(const QString &name = "web") const
    {
        m_plane.apply("---\n{apiVersion: v1, kind: Service, metadata: {name: " + name + ", namespace: " + home
                      + "}, spec: {selector: {app: web}, ports: [{port: 81, targetPort: 8080}]}}");
    }

    /// Adds a V1 pod, and waits until the Service "web" lists it.
    void addMember(Pod pod) const
    {
        pod.mark = v1Mark;
        add(pod);
        EVENTUALLY(kubectl("get --ignore-not-found -o json endpoints/web").contains(uidOf(pod.name).toUtf8()));
    }

    /// The Deployment of consul-k8s, as Helm's chart makes it. \a path is "NAMESPACE/NAME".
    void addInjector(const QString &path, const QStringList &flags) const
    {
        const QStringList words = QStringList{"exec consul-k8s-control-plane inject-connect"} + flags;
        const QString text = R"(---
{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: %1, name: %2, labels: &all {component: connect-injector}},
 spec: {replicas: 0, selector: {matchLabels: *all}, template: {metadata: {labels: *all},
   spec: {containers: [{name: sidecar-injector, image: i, command: [/bin/sh, -ec, "%3"]}]}}}})";
        m_plane.apply(text.arg(path.section('/', 0, 0), path.section('/', 1), words.join(R"( \\\n  )")));
    }

    /// In its usual namespace, and holding its Lease.
    void runConsulK8s(const QStringList &flags) const
    {
        const QString text = R"(---
{apiVersion: v1, kind: Namespace, metadata: {name: consul}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: consul-controller-lock, namespace: consul},
 spec: {holderIdentity: injector, leaseDurationSeconds: 3600, renewTime: '%1'}})";
        m_plane.apply(text.arg(microTimeText(QDateTime::currentDateTimeUtc())));
        addInjector("consul/mesh-consul-connect-injector", flags);
    }

    void removeConsulK8s() const { m_plane.kubectl("-n consul delete deployments,leases --all"); }

    QString home;

private:
    ControlPlane &m_plane;
};
