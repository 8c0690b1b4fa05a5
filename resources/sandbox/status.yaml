# What other controllers would have written. The stand-in for Flux works out the rest of the Kustomizations.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: platform, namespace: flux-system}
status:
  observedGeneration: 1
  artifact:
    revision: main@sha1:8f3c2d1e7b6a59484d3c2b1a09f8e7d6c5b4a392
    digest: sha256:5b1e0c4a9d7f3e28b6a1c0d9e8f7a6b5c4d3e2f1a0b9c8d7e6f5a4b3c2d1e0f9
    path: gitrepository/flux-system/platform/latest.tar.gz
    url: http://source-controller.flux-system.svc.cluster.local./gitrepository/flux-system/platform/latest.tar.gz
    lastUpdateTime: "2026-01-12T09:30:00Z"
  conditions:
  - type: Ready
    status: "True"
    reason: Succeeded
    message: "stored artifact for revision 'main@sha1:8f3c2d1e7b6a59484d3c2b1a09f8e7d6c5b4a392'"
    observedGeneration: 1
    lastTransitionTime: "2026-01-12T09:30:00Z"
---
apiVersion: v1
kind: Pod
metadata: {name: source-controller, namespace: flux-system}
status:
  phase: Running
  podIP: 192.0.2.10
  podIPs: [{ip: 192.0.2.10}]
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata: {name: charts, namespace: ingress}
status:
  observedGeneration: 1
  artifact:
    revision: sha256:5b1e0c4a9d7f3e28b6a1c0d9e8f7a6b5c4d3e2f1a0b9c8d7e6f5a4b3c2d1e0f9
    digest: sha256:5b1e0c4a9d7f3e28b6a1c0d9e8f7a6b5c4d3e2f1a0b9c8d7e6f5a4b3c2d1e0f9
    path: helmrepository/ingress/charts/index.yaml
    url: http://source-controller.flux-system.svc.cluster.local./helmrepository/ingress/charts/index.yaml
    lastUpdateTime: "2026-01-12T09:30:00Z"
  conditions:
  - type: Ready
    status: "True"
    reason: Succeeded
    message: "stored artifact"
    observedGeneration: 1
    lastTransitionTime: "2026-01-12T09:30:00Z"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: traefik, namespace: ingress}
status:
  observedGeneration: 1
  conditions:
  - type: Ready
    status: "True"
    reason: UpgradeSucceeded
    message: "Helm upgrade succeeded for release ingress/traefik.v2 with chart web@1.4.0"
    observedGeneration: 1
    lastTransitionTime: "2026-01-12T09:30:00Z"
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: monitoring, namespace: flux-system}
status:
  observedGeneration: 1
  lastAppliedRevision: main@sha1:41b9a07c5d2e8f6031a4b7c9d0e2f5a8b1c3d6e9
  conditions:
  - type: Ready
    status: "True"
    reason: ReconciliationSucceeded
    message: "Applied revision: main@sha1:41b9a07c5d2e8f6031a4b7c9d0e2f5a8b1c3d6e9"
    observedGeneration: 1
    lastTransitionTime: "2026-01-12T09:30:00Z"
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: {name: europe-west, namespace: kubermatic}
status:
  phase: Healthy
  clusters: 3
  versions: {cluster: v1.34.3, kubermatic: v2.30.0}
  conditions:
    ResourcesReconciled: {status: "True", reason: ReconcilingSuccess, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
    KubeconfigValid: {status: "True", reason: KubeconfigValid, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: {name: us-east, namespace: kubermatic}
status:
  phase: Invalid
  clusters: 2
  versions: {cluster: v1.33.5, kubermatic: v2.30.0}
  conditions:
    ResourcesReconciled: {status: "True", reason: ReconcilingSuccess, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
    KubeconfigValid:
      status: "False"
      reason: KubeconfigInvalid
      message: "Unauthorized"
      lastHeartbeatTime: "2026-01-12T09:30:00Z"
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: {name: asia-south, namespace: kubermatic}
status:
  phase: Healthy
  clusters: 5
  versions: {cluster: v1.33.5, kubermatic: v2.30.0}
  conditions:
    ResourcesReconciled: {status: "True", reason: ReconcilingSuccess, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
    KubeconfigValid: {status: "True", reason: KubeconfigValid, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: {name: edge-lab, namespace: kubermatic}
status:
  phase: Invalid
  clusters: 1
  versions: {cluster: v1.32.9, kubermatic: v2.30.0}
  conditions:
    ResourcesReconciled: {status: "True", reason: ReconcilingSuccess, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
    KubeconfigValid:
      status: "False"
      reason: KubeconfigInvalid
      message: "Cannot reach 127.0.0.1:1: Connection refused."
      lastHeartbeatTime: "2026-01-12T09:30:00Z"
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata: {name: staging, namespace: kubermatic}
status:
  phase: Paused
  clusters: 3
  versions: {cluster: v1.34.3, kubermatic: v2.30.0}
  conditions:
    ResourcesReconciled: {status: "True", reason: ReconcilingSuccess, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
    KubeconfigValid: {status: "True", reason: KubeconfigValid, lastHeartbeatTime: "2026-01-12T09:30:00Z"}
