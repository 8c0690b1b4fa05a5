apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: search
namePrefix: indexer-
resources:
- ../base
- namespace.yaml
labels:
- pairs: {app.kubernetes.io/name: indexer}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/indexer, newTag: 5.0.4}
