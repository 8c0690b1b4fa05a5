apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: search
namePrefix: search-
resources:
- ../base
labels:
- pairs: {app.kubernetes.io/name: search}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/search, newTag: 5.0.4}
