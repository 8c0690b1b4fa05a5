apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: database
namePrefix: reports-
resources:
- ../base
labels:
- pairs: {app.kubernetes.io/name: reports}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/reports, newTag: 3.1.0}
