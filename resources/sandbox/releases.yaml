# An outage. The image of storefront 5.0.0 crashes, its upgrade has timed out, and its retries are used up.
# scripts/lib/load-release-sample makes the revisions with helm, and then applies this again for the status.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: storefront, namespace: shop}
spec:
  interval: 30m
  chart:
    spec:
      chart: ./charts/web
      sourceRef: {kind: GitRepository, name: platform, namespace: flux-system}
  values:
    image: {repository: registry.example.com/shop/storefront, tag: 5.0.0}
    settings: {CURRENCY: EUR}
status:
  observedGeneration: 1
  failures: 1
  upgradeFailures: 1
  lastAttemptedReleaseAction: upgrade
  lastAttemptedRevision: 1.4.0
  conditions:
  - type: Stalled
    status: "True"
    reason: RetriesExceeded
    message: Failed to upgrade after 1 attempt(s)
    observedGeneration: 1
    lastTransitionTime: $NOW
  - &failure
    type: Ready
    status: "False"
    reason: UpgradeFailed
    message: "Helm upgrade failed for release shop/storefront with chart web@1.4.0: context deadline exceeded"
    observedGeneration: 1
    lastTransitionTime: $NOW
  - {<<: *failure, type: Released}
