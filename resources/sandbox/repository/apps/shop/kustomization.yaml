apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
namePrefix: shop-
resources:
- web.yaml
- namespace.yaml
- ingress.yaml
- payment.yaml
labels:
- pairs: {app.kubernetes.io/name: shop}
  includeSelectors: true
images:
- {name: app, newName: registry.example.com/shop/shop, newTag: 4.12.0}
