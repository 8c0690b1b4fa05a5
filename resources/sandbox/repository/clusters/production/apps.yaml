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
  dependsOn: [{name: database}]
---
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
