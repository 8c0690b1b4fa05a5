apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: alerts
namePrefix: alerts-
resources:
- ../base
- namespace.yaml
labels:
- pairs: {app.kubernetes.io/name: alerts}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/alerts, newTag: 0.8.2}
