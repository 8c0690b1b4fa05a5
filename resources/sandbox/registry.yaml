# A registry, and the accounts that pull from it. scripts/lib/load-registry-sample leaves builder ready, deployer and
# release with a URL that is no longer in use, scanner with a pull Secret that was deleted, and runner with none.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Service
  metadata: {name: docker-registry, namespace: default}
  spec:
    clusterIP: 10.96.0.50
    ports: [{port: 5000}]
- {apiVersion: v1, kind: Namespace, metadata: {name: builds}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: builder, namespace: builds}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: builds}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: release, namespace: builds}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: runner, namespace: builds}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: scanner, namespace: builds}}
