apiVersion: v1
kind: Namespace
metadata:
  name: ingress
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: traefik
  namespace: ingress
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    replicas: 3
    image:
      repository: traefik
      tag: v3.5.0
