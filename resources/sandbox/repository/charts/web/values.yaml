replicas: 2
image:
  repository: ""
  tag: latest
settings: {}
