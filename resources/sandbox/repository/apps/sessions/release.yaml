apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: sessions
  namespace: cache
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image:
      repository: registry.example.com/shop/sessions
      tag: 1.9.1
