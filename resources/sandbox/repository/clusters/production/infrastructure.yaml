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
    substituteFrom:
    # Broken on purpose: variables.yaml calls it db-var. Make the two agree, and save.
    - {kind: ConfigMap, name: db-vars}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: cache
  namespace: flux-system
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
  name: monitoring
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  path: ./infrastructure/monitoring
  sourceRef: {kind: GitRepository, name: platform}
  suspend: true
