# Just enough of Kubermatic's two CRDs for the sandbox: their names, scopes and status subresources.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: seeds.kubermatic.k8c.io
spec:
  group: kubermatic.k8c.io
  scope: Namespaced
  names: {kind: Seed, plural: seeds}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns:
    - {name: Clusters, type: integer, jsonPath: .status.clusters}
    - {name: Phase, type: string, jsonPath: .status.phase}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              clusters: {type: integer, minimum: 0, default: 0}
              phase: {type: string, enum: ["", Healthy, Unhealthy, Invalid, Terminating, Paused]}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusters.kubermatic.k8c.io
spec:
  group: kubermatic.k8c.io
  scope: Cluster
  names: {kind: Cluster, plural: clusters}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
