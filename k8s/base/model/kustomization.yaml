# What the six model services add to the workload. They keep no state, so each may have any number of replicas.
resources:
  - ../workload
  - ../autoscaler
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: taletorium
      spec:
        minReadySeconds: 60 # an old replica stays until DNS and the gateways know of the new one
