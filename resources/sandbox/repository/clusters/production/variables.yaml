apiVersion: v1
kind: ConfigMap
metadata:
  name: db-var
  namespace: flux-system
data:
  DB_VERSION: "17.2"
  DB_STORAGE: 20Gi
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-secrets
  namespace: flux-system
stringData:
  PAYMENT_API_KEY: sample-payment-key
