apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: checkout
  namespace: shop
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image:
      repository: registry.example.com/shop/checkout
      tag: 2.7.3
