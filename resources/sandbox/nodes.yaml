# The stand-in for kubelet answers for both.
apiVersion: v1
kind: Node
metadata: {name: worker-1}
status:
  addresses: [{type: InternalIP, address: 192.0.2.1}]
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata: {name: worker-2}
status:
  addresses: [{type: InternalIP, address: 192.0.2.2}]
  conditions: [{type: Ready, status: "True"}]
