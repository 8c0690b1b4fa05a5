# The shop's secrets. scripts/lib/load-kms-sample fills in $NAMES, syncs everything, and then rotates one password.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: Namespace, metadata: {name: hanzo}}
- {apiVersion: v1, kind: Namespace, metadata: {name: kms-operator-system}}
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: kms-config, namespace: kms-operator-system}
  data: {hostAPI: $PLAIN_HOST}
- apiVersion: v1
  kind: Secret
  metadata: {name: kms-login, namespace: shop}
  stringData: {clientId: shop, clientSecret: sample-client-secret}
- apiVersion: v1
  kind: Secret
  metadata: {name: kms-ca, namespace: shop}
  data: {ca.crt: $AUTHORITY}

# Drifted: its password has been rotated. Reconcile restarts web and orders, and leaves admin and the CronJob behind.
- apiVersion: secrets.lux.network/v1
  kind: KMSSecret
  metadata: {name: database, namespace: shop}
  spec:
    resyncInterval: 60
    authentication:
      universalAuth:
        credentialsRef: &login {secretName: kms-login, secretNamespace: shop}
        secretsScope: {projectSlug: shop, envSlug: prod, secretsPath: /database, keys: [USER, PASSWORD]}
    managedKubeSecretReferences:
    - secretName: database
      secretNamespace: shop
      template:
        includeAllSecrets: true
        data:
          URL: "postgres://{{ .USER.Value }}:{{ .PASSWORD.Value | urlquery }}@postgres.database/shop"

- apiVersion: secrets.lux.network/v1
  kind: KMSSecret
  metadata: {name: payments, namespace: shop}
  spec:
    hostAPI: $SECURE_HOST
    resyncInterval: 300
    tls:
      caRef: {secretName: kms-ca, secretNamespace: shop, key: ca.crt}
    authentication:
      universalAuth:
        credentialsRef: *login
        secretsScope: {projectSlug: shop, envSlug: prod, secretsPath: /payments, keys: [API_KEY]}
    managedKubeSecretReferences: [{secretName: payments, secretNamespace: shop, creationPolicy: Owner}]

# Failing: KMS has no such key.
- apiVersion: secrets.lux.network/v1
  kind: KMSSecret
  metadata: {name: mail, namespace: shop}
  spec:
    resyncInterval: 60
    authentication:
      universalAuth:
        credentialsRef: *login
        secretsScope: {projectSlug: shop, envSlug: prod, secretsPath: /mail, keys: [SMTP_PASSWORD]}
    managedKubeSecretReferences: [{secretName: mail, secretNamespace: shop}]

- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: shop
    annotations: &reloads {secrets.lux.network/auto-reload: "true"}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: &containers
        - name: app
          image: registry.example.com/shop/shop:4.12.0
          envFrom: [{secretRef: {name: database}}]
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: orders, namespace: shop, annotations: *reloads}
  spec:
    replicas: 2
    selector: {matchLabels: {app: orders}}
    template:
      metadata: {labels: {app: orders}}
      spec: {containers: *containers}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: admin, namespace: shop}
  spec:
    selector: {matchLabels: {app: admin}}
    template:
      metadata: {labels: {app: admin}}
      spec: {containers: *containers}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: invoices, namespace: shop}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        template:
          spec: {restartPolicy: Never, containers: *containers}
