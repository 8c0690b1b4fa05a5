#pragma once

#include "tests/support/charts.h"
#include "tests/support/controlplane.h"

/// A namespace of its own with the HelmRelease "app", whose revisions the real helm makes.
class ReleaseFixture
{
public:
    explicit ReleaseFixture(ControlPlane &plane)
        : m_plane(plane)
    {
        static int count = 0;
        home = u"shop-%1"_s.arg(++count);
        plane.kubectl("create namespace " + home);
        writeChartAt("1.0.0");
    }

    void writeChartAt(const QString &version) const
    {
        repository.write("charts/web/Chart.yaml", "{apiVersion: v2, name: web, version: " + version + '}');
        repository.write("charts/web/values.yaml",
                         "{replicas: 2, tag: v1, password: none-at-all, container: {}, pod: {}}");
        repository.write("charts/web/templates/web.yaml", R"(apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {{ merge (dict "containers" (list (merge (dict "name" "app" "image" (print "web:" .Values.tag)) .Values.container))) .Values.pod | toJson }}
---
{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: {{ b64enc .Values.password }} }}
---
apiVersion: v1
kind: Pod
metadata: {name: smoke, annotations: {helm.sh/hook: test}}
spec: {containers: [{name: test, image: curl}]}
{{- if .Values.migrates }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: migrate, image: web}]}}}
{{- end }}
{{- if .Values.cache }}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: cache}}
{{- end }}
)");
    }

    Finished helm(const QStringList &arguments, const QByteArray &input = {}) // NOLINT(modernize-use-nodiscard)
    {
        return runToEnd("helm",
                        arguments + QStringList{"--kubeconfig", m_plane.file("kubeconfig"), "--namespace", home}, {},
                        input);
    }

    /// \a values is a map in flow style, without its braces.
    void upgrade(const QString &values, const QStringList &flags = {})
    {
        const QStringList arguments{"upgrade", "--install", "app", repository.path("charts/web"), "--values", "-"};
        const Finished finished = helm(arguments + flags, ('{' + values + '}').toUtf8());
        if ((finished.status == 0) == flags.contains("--timeout"))
            qFatal() << "helm has ended with" << finished.status << finished.err;
    }

    /// \a spec is likewise.
    [[nodiscard]] QString manifest(const QString &spec = {}) const
    {
        return u"{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: app, namespace: %1}, "
               u"spec: {interval: 1h, "
               "chart: {spec: {chart: ./charts/web, sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}}}, %2}}"_s
                   .arg(home, spec);
    }

    /// As helm-controller leaves a release whose one attempt has ended with \a error.
    void stall(const QString &error = "context deadline exceeded")
    {
        const QString failure =
            u"status: 'False', reason: UpgradeFailed, message: 'Helm upgrade failed for release %1/app with chart web@1.0.0: %2'"_s
                .arg(home, error);
        const QString rest = ", observedGeneration: 1, lastTransitionTime: '" + timeText(Clock::system().now()) + "'}";
        setStatus(
            "helmrelease/app",
            "observedGeneration: 1, upgradeFailures: 1, lastAttemptedReleaseAction: upgrade, conditions: ["
            "{type: Stalled, status: 'True', reason: RetriesExceeded, message: 'Failed to upgrade after 1 attempt(s)'"
                + rest + ", {type: Ready, " + failure + rest + ", {type: Released, " + failure + rest + ']');
    }

    /// \a type is as "v1 Pod".
    void add(const QString &type, const QString &name, const QString &rest = {})
    {
        m_plane.kubectl("apply --namespace " + home + " --filename -",
                        u"---\n{apiVersion: %1, kind: %2, metadata: {name: %3}, %4}"_s.arg(
                            type.section(' ', 0, 0), type.section(' ', 1), name, rest));
    }

    void setStatus(const QString &what, const QString &status)
    {
        m_plane.patch("--subresource=status -n " + home + ' ' + what, "status: {" + status + '}');
    }

    QString home;
    FluxRepository repository;

private:
    ControlPlane &m_plane;
};
