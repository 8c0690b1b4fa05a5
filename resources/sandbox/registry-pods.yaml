# Applied twice: once for the pods, and once for the status that kubelet would give them.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: build-shop-412, namespace: builds}
  spec:
    serviceAccountName: builder
    containers: [{name: main, image: "docker-registry.default.svc:5000/builds/toolchain:9"}]
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}

# Its pull Secret is deleted. Reconcile helps.
- apiVersion: v1
  kind: Pod
  metadata: {name: scan-nightly, namespace: builds}
  spec:
    serviceAccountName: scanner
    containers: [{name: main, image: &scanner "docker-registry.default.svc:5000/builds/scanner:3"}]
  status:
    containerStatuses:
    - name: main
      image: *scanner
      imageID: ""
      ready: false
      restartCount: 0
      state: {waiting: {reason: ErrImagePull, message: "401 Unauthorized: authentication required"}}

# Its tag is mistyped. No pull Secret helps.
- apiVersion: v1
  kind: Pod
  metadata: {name: build-docs-77, namespace: builds}
  spec:
    serviceAccountName: builder
    containers: [{name: main, image: &docs "docker-registry.default.svc:5000/builds/toolchain:99"}]
  status:
    containerStatuses:
    - name: main
      image: *docs
      imageID: ""
      ready: false
      restartCount: 0
      state: {waiting: {reason: ImagePullBackOff, message: manifest unknown}}
