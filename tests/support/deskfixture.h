#pragma once

#include "tests/support/controlplane.h"
#include "tests/support/testing.h"

/// A namespace of its own, for tests of what is done by hand.
class DeskFixture
{
public:
    explicit DeskFixture(ControlPlane &plane)
        : m_plane(plane)
    {
        static int count = 0;
        home = u"desk-%1"_s.arg(++count);
        plane.kubectl("create namespace " + home);
        add("v1 ServiceAccount", "default");
    }

    /// \a type is as "v1 Pod". \a rest and \a metadata are maps in flow style, without their braces.
    void add(const QString &type, const QString &name, const QString &rest = {}, const QString &metadata = {},
             const QString &manager = "kubectl")
    {
        const QString manifest = u"---\n{apiVersion: %1, kind: %2, metadata: {name: %3, %4}, %5}"_s;
        m_plane.kubectl(u"apply --server-side --field-manager %1 --namespace %2 --filename -"_s.arg(manager, home),
                        manifest.arg(type.section(' ', 0, 0), type.section(' ', 1), name, metadata, rest));
    }

    void addDeployment(const QString &metadata = {}, const QString &manager = "kubectl", const QString &container = {})
    {
        add("apps/v1 Deployment", "web",
            "spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, "
            "spec: {containers: [{name: app, image: 'web:1', "
                + container + "}]}}}",
            metadata, manager);
    }

    /// A running pod of the Deployment web, on the node "worker".
    void addPod(const QString &name, const QString &moreContainers = {})
    {
        add("v1 Pod", name,
            "spec: {nodeName: worker, terminationGracePeriodSeconds: 0, containers: [{name: app, image: web, ports: "
            "[{name: http, containerPort: 8080}], "
            "envFrom: [{secretRef: {name: login, optional: true}}]}, "
                + moreContainers + "]}",
            "labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: any, "
            "controller: true}]");
        setRestarts(name, 0);
    }

    void setRestarts(const QString &pod, int count)
    {
        patch(
            "pod/" + pod + " --subresource=status",
            u"status: {phase: Running, conditions: [{type: Ready, status: 'True'}], "
            "containerStatuses: [{name: app, image: web, ready: true, restartCount: %1, state: {running: {}}}]}"_s.arg(
                count));
    }

    void patch(const QString &what, const QString &change) { m_plane.patch("-n " + home + ' ' + what, change); }
    QJsonObject get(const QString &what) { return m_plane.get("-n " + home + ' ' + what); }
    bool has(const QString &what)
    {
        return !m_plane.kubectl("get --ignore-not-found -n " + home + ' ' + what).isEmpty();
    }

    /// Every right in this namespace, and none elsewhere. It gives that user's kubeconfig.
    QByteArray tenantsKubeconfig()
    {
        add("rbac.authorization.k8s.io/v1 Role", "all", "rules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]");
        m_plane.kubectl("create rolebinding all --role=all --user=tenant -n " + home);
        return m_plane.kubeconfigFor("tenant").replace("context: {", "context: {namespace: " + home.toUtf8() + ", ");
    }

    QString home;

private:
    ControlPlane &m_plane;
};
