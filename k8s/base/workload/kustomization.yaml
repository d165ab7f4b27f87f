# The shape that all seven services share. Each service's folder gives it a name and a component label.
resources:
  - workload.yaml
labels:
  - includeSelectors: true
    pairs:
      app.kubernetes.io/name: taletorium
