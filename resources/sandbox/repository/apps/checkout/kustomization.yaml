apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
namePrefix: checkout-
resources:
- ../base
labels:
- pairs: {app.kubernetes.io/name: checkout}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/checkout, newTag: 2.7.3}
