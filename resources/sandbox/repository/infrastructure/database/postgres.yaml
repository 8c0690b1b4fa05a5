apiVersion: v1
kind: Namespace
metadata:
  name: database
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
  namespace: database
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: postgres}
  template:
    metadata:
      labels: {app.kubernetes.io/name: postgres}
    spec:
      containers:
      - name: postgres
        image: postgres:${DB_VERSION}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests:
          storage: ${DB_STORAGE}
---
apiVersion: shop.example.com/v1
kind: Backup
metadata:
  name: nightly
  namespace: database
spec:
  keep: ${BACKUP_RETENTION:=14d}
