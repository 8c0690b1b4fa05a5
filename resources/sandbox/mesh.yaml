# The Services of the pods in mesh-pods.yaml. They have no selector, so these Endpoints stay as they are.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: mesh}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web, namespace: mesh}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: api, namespace: mesh}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: billing, namespace: mesh}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: mesh}, spec: &service {ports: [{port: 80, targetPort: 8080}]}}
- {apiVersion: v1, kind: Service, metadata: {name: api, namespace: mesh}, spec: *service}
- {apiVersion: v1, kind: Service, metadata: {name: billing, namespace: mesh}, spec: *service}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: web, namespace: mesh}
  subsets:
  - ports: &ports [{port: 8080}]
    addresses:
    - {ip: 10.244.1.10, targetRef: {kind: Pod, name: web-0}}
    - {ip: 10.244.2.10, targetRef: {kind: Pod, name: web-1}}
    - {ip: 10.244.2.11, targetRef: {kind: Pod, name: web-2}}
- apiVersion: v1
  kind: Endpoints
  metadata: {name: api, namespace: mesh}
  subsets:
  - ports: *ports
    addresses: [{ip: 10.244.1.20, targetRef: {kind: Pod, name: api-0}}]
    notReadyAddresses: [{ip: 10.244.2.20, targetRef: {kind: Pod, name: api-1}}]
- apiVersion: v1
  kind: Endpoints
  metadata: {name: billing, namespace: mesh}
  subsets:
  - ports: *ports
    addresses: [{ip: 10.244.1.30, targetRef: {kind: Pod, name: billing-0}}]
