apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: indexer
  namespace: search
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image:
      repository: registry.example.com/shop/indexer
      tag: 5.0.4
