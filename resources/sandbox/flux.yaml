# A small shop's platform, as Flux would run it. Each comment marks something that is broken on purpose.
apiVersion: v1
kind: Namespace
metadata:
  name: flux-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: ingress
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: platform
  namespace: flux-system
spec:
  interval: 1m
  url: https://git.example.com/shop/platform.git
  ref: {branch: main}
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: charts
  namespace: ingress
spec:
  interval: 1h
  url: https://charts.example.com
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: traefik
  namespace: ingress
  labels:
    kustomize.toolkit.fluxcd.io/name: ingress
    kustomize.toolkit.fluxcd.io/namespace: flux-system
spec:
  interval: 30m
  chart:
    spec:
      chart: traefik
      sourceRef: {kind: HelmRepository, name: charts}
  values:
    image: {repository: traefik, tag: v3.4.4}
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-secrets
  namespace: flux-system
stringData:
  PAYMENT_API_KEY: sample-payment-key
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: crds
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/crds
  sourceRef: {kind: GitRepository, name: platform}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: ingress
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/ingress
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: crds}]
---
# The ConfigMap db-vars does not exist, which blocks shop and checkout too.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: database
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/database
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: crds}]
  postBuild:
    substituteFrom: [{kind: ConfigMap, name: db-vars}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/shop
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: database}, {name: ingress}]
  postBuild:
    substitute: {DOMAIN: shop.example.com}
    substituteFrom: [{kind: Secret, name: shop-secrets}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: checkout
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/checkout
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: shop}]
---
# A passing fault: asking Flux to reconcile mends it, and frees sessions.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: cache
  namespace: flux-system
  annotations:
    flux-stand-in/fail-until-asked: >-
      health check failed after 5m0s: timeout waiting for: [StatefulSet/cache/redis status: 'InProgress']
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/cache
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: crds}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: sessions
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/sessions
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: cache}]
---
# Suspended a commit ago, which stalls alerts. Resuming mends both.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: monitoring
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/monitoring
  sourceRef: {kind: GitRepository, name: platform}
  suspend: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: alerts
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/alerts
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: monitoring}]
---
# A misspelt dependency.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: reports
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/reports
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: databse}]
---
# These two wait for each other.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: search
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/search
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: indexer}]
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: indexer
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./apps/indexer
  sourceRef: {kind: GitRepository, name: platform}
  dependsOn: [{name: search}]
