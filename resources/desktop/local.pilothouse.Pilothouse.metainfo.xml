<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>local.pilothouse.Pilothouse</id>
  <name>Pilothouse</name>
  <summary>Operations console for Kubernetes</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Pilothouse runs five controllers on your own machine, against your kubeconfig: Flux Kustomizations, KMS secrets,
      Kubermatic seeds, pull secrets and Consul workloads. It shows what is wrong, the first cause, and exactly what
      Reconcile will change. Nothing is installed in the cluster.
    </p>
  </description>
  <launchable type="desktop-id">pilothouse.desktop</launchable>
  <provides>
    <binary>pilothouse</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
