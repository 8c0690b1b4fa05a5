apiVersion: v1
kind: Namespace
metadata:
  name: cache
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: redis
  namespace: cache
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/store
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image: redis:7.4
    storage: 1Gi
