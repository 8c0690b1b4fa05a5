apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: reports
  namespace: database
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image:
      repository: registry.example.com/shop/reports
      tag: 3.1.0
