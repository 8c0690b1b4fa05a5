# A Kubermatic master with no KKP running. Each comment marks something that is wrong on purpose.
apiVersion: v1
kind: Namespace
metadata:
  name: kubermatic
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: europe-west
  namespace: kubermatic
spec:
  location: Frankfurt
  country: DE
  kubeconfig: {name: kubeconfig-shared}
---
# Its kubeconfig was repaired, but its status still says Invalid. Reconcile turns it Healthy.
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: us-east
  namespace: kubermatic
spec:
  location: Ashburn
  country: US
  kubeconfig: {name: kubeconfig-shared}
---
# Its Secret is gone, and its status still says Healthy.
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: asia-south
  namespace: kubermatic
spec:
  location: Mumbai
  country: IN
  kubeconfig: {name: kubeconfig-asia-south}
---
# Its cluster refuses connections.
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: edge-lab
  namespace: kubermatic
spec:
  location: Oslo
  country: "NO"
  kubeconfig: {name: kubeconfig-edge-lab}
---
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: staging
  namespace: kubermatic
  annotations:
    kubermatic.k8c.io/skip-reconciling: "true"
spec:
  location: Dublin
  country: IE
  kubeconfig: {name: kubeconfig-shared}
---
# Outside the KKP namespace, where KKP would silently ignore it.
apiVersion: kubermatic.k8c.io/v1
kind: Seed
metadata:
  name: migration-test
  namespace: default
spec:
  location: Frankfurt
  country: DE
  kubeconfig: {name: kubeconfig-shared}
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata:
  name: storefront
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata:
  name: analytics
---
apiVersion: kubermatic.k8c.io/v1
kind: Cluster
metadata:
  name: build-farm
