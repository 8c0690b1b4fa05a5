# One incident across three controllers. KMS has no SMTP_PASSWORD, so the KMSSecret mail (kms.yaml) makes no Secret.
# Flux then cannot build newsletter, which campaigns needs; and mailer's pods cannot start, so Consul gives them no traffic.
# Applied twice: once for the objects, and once for the status that kubelet would give the pods.
apiVersion: v1
kind: List
items:
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: newsletter, namespace: shop}
  spec:
    interval: 10m
    prune: true
    path: ./apps/newsletter
    sourceRef: &platform {kind: GitRepository, name: platform, namespace: flux-system}
    postBuild:
      substituteFrom: [{kind: Secret, name: mail}]
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: campaigns, namespace: shop}
  spec: {interval: 10m, prune: true, path: ./apps/campaigns, sourceRef: *platform, dependsOn: [{name: newsletter}]}

- {apiVersion: v1, kind: ServiceAccount, metadata: {name: mailer, namespace: shop}}
- {apiVersion: v1, kind: Service, metadata: {name: mailer, namespace: shop}, spec: {ports: [{port: 80, targetPort: 8080}]}}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: mailer, namespace: shop}
  subsets:
  - ports: [{port: 8080}]
    notReadyAddresses:
    - {ip: 10.244.1.40, targetRef: {kind: Pod, name: mailer-0}}
    - {ip: 10.244.2.40, targetRef: {kind: Pod, name: mailer-1}}
- apiVersion: v1
  kind: Pod
  metadata:
    name: mailer-0
    namespace: shop
    labels: &labels {sample: incident, consul.hashicorp.com/connect-inject-managed-by: consul-k8s-endpoints-controller}
    annotations: &annotations
      consul.hashicorp.com/connect-inject-status: injected
      consul.hashicorp.com/consul-k8s-version: v1.9.0
      consul.hashicorp.com/connect-service-port: "8080"
  spec:
    serviceAccountName: mailer
    nodeName: worker-1
    containers: &containers
    - {name: app, image: &image "registry.example.com/shop/mailer:1.3.0", envFrom: [{secretRef: {name: mail}}]}
  status:
    phase: Pending
    podIP: 10.244.1.40
    hostIP: 192.0.2.1
    containerStatuses: &waiting
    - name: app
      image: *image
      imageID: ""
      ready: false
      restartCount: 0
      state: {waiting: {reason: CreateContainerConfigError, message: 'secret "mail" not found'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: mailer-1, namespace: shop, labels: *labels, annotations: *annotations}
  spec: {serviceAccountName: mailer, nodeName: worker-2, containers: *containers}
  status: {phase: Pending, podIP: 10.244.2.40, hostIP: 192.0.2.2, containerStatuses: *waiting}
