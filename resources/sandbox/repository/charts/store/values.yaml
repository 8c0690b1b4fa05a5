image: ""
storage: 1Gi
