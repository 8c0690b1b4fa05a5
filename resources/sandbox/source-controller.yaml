# What the API server looks for before it proxies to source-controller. The address is one for documentation, and is
# never dialled: see scripts/control-plane.
apiVersion: v1
kind: ServiceAccount
metadata: {name: source-controller, namespace: flux-system}
---
apiVersion: v1
kind: Pod
metadata: {name: source-controller, namespace: flux-system}
spec:
  serviceAccountName: source-controller
  containers: [{name: manager, image: source-controller}]
---
apiVersion: v1
kind: Service
metadata: {name: source-controller, namespace: flux-system}
spec:
  ports: [{name: http, port: 80, targetPort: 9090}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: source-controller, namespace: flux-system}
subsets:
- addresses:
  - ip: 192.0.2.10
    targetRef: {kind: Pod, name: source-controller, namespace: flux-system}
  ports: [{name: http, port: 9090}]
