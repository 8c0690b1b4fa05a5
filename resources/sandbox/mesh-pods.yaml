# Applied twice: once for the pods, and once for the status that kubelet would give them. Once they are registered,
# scripts/lib/load-mesh-sample gives api-0 another upstream, gives billing-0 a malformed one, and deletes web-2.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-0
    namespace: mesh
    labels: &managed {consul.hashicorp.com/connect-inject-managed-by: consul-k8s-endpoints-controller}
    annotations: &web
      consul.hashicorp.com/connect-inject-status: injected
      consul.hashicorp.com/consul-k8s-version: v1.9.0
      consul.hashicorp.com/connect-service-port: http
      consul.hashicorp.com/connect-service-upstreams: api:8081
  spec:
    serviceAccountName: web
    nodeName: worker-1
    containers: &containers
    - {name: app, image: "registry.example.com/shop/shop:4.12.0", ports: [{name: http, containerPort: 8080}]}
  status: {phase: Running, podIP: 10.244.1.10, hostIP: 192.0.2.1, conditions: &ready [{type: Ready, status: "True"}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-1, namespace: mesh, labels: *managed, annotations: *web}
  spec: {serviceAccountName: web, nodeName: worker-2, containers: *containers}
  status: {phase: Running, podIP: 10.244.2.10, hostIP: 192.0.2.2, conditions: *ready}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-2, namespace: mesh, labels: *managed, annotations: *web}
  spec: {serviceAccountName: web, nodeName: worker-2, containers: *containers}
  status: {phase: Running, podIP: 10.244.2.11, hostIP: 192.0.2.2, conditions: *ready}
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-0
    namespace: mesh
    labels: *managed
    annotations: &api
      consul.hashicorp.com/connect-inject-status: injected
      consul.hashicorp.com/consul-k8s-version: v1.9.0
      consul.hashicorp.com/connect-service-port: http
      consul.hashicorp.com/connect-service-upstreams: postgres:5432
  spec: {serviceAccountName: api, nodeName: worker-1, containers: *containers}
  status: {phase: Running, podIP: 10.244.1.20, hostIP: 192.0.2.1, conditions: *ready}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-1, namespace: mesh, labels: *managed, annotations: *api}
  spec: {serviceAccountName: api, nodeName: worker-2, containers: *containers}
  status: {phase: Running, podIP: 10.244.2.20, hostIP: 192.0.2.2, conditions: [{type: Ready, status: "False"}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: billing-0, namespace: mesh, labels: *managed, annotations: *web}
  spec: {serviceAccountName: billing, nodeName: worker-1, containers: *containers}
  status: {phase: Running, podIP: 10.244.1.30, hostIP: 192.0.2.1, conditions: *ready}
