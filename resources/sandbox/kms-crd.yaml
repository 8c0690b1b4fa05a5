# Just enough of the KMS operator's CRD for the sandbox: its names, scope and status subresource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kmssecrets.secrets.lux.network
spec:
  group: secrets.lux.network
  scope: Namespaced
  names: {kind: KMSSecret, plural: kmssecrets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
