apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cache
namePrefix: sessions-
resources:
- ../base
labels:
- pairs: {app.kubernetes.io/name: sessions}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/sessions, newTag: 1.9.1}
